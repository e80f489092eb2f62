-- Each sender's latest row and latest rejection, for the page that waits for a first row.
CREATE TABLE arrivals (
  sender text NOT NULL,
  outcome text NOT NULL,
  detail text NOT NULL,
  at timestamptz(3) NOT NULL,
  PRIMARY KEY (sender, outcome)
);
