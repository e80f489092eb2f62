/** What is filled into the lines. */
export interface Target {
  /** This instance's address, without a trailing slash. */
  origin: string;
  /** An ingest key or a placeholder for one, or null where none is needed. */
  key: string | null;
  /** Any text, so it must be quoted for the language that it goes into. */
  service: string;
  /** An id that no stored call has. */
  exampleId: string;
}

export interface Paste {
  /** Where the code goes. It is no comment in the code, which zsh would try to run. */
  title: string;
  code: string;
}

export interface Fix {
  text: string;
  code?: string;
}

/** One way for rows to reach Tokenscope. */
export interface Way {
  label: string;
  /** When to choose it. */
  summary: string;
  /** Its page under docs/send. */
  manual: string;
  /** Its lines name the sending service. */
  hasService?: true;
  /** The page can take its rows itself, from a file. */
  takesFile?: true;
  pastes(target: Target): Paste[];
  fixes: { tenant: Fix; usage: Fix };
}

type Variables = Record<string, string | null>;

export const lines = (...all: (string | null)[]): string => all.filter((line) => line !== null).join("\n");

/** One word of a POSIX shell, in which nothing is expanded. */
export const shellWord = (text: string): string =>
  /^\w[\w@%+=:,./-]*$/.test(text) ? text : `'${text.replaceAll("'", String.raw`'\''`)}'`;

/** A string of JavaScript, Python, YAML or TOML. */
export const quoted = (text: string): string => JSON.stringify(text);

const assignments = (variables: Variables): string[] =>
  Object.entries(variables).flatMap(([name, value]) => (value === null ? [] : `${name}=${shellWord(value)}`));

export const exported = (variables: Variables): string =>
  lines(...assignments(variables).map((assignment) => `export ${assignment}`));

/** Not exported: a server started later in that shell would take TOKENSCOPE_API_KEY as its admin key, and ask for it. */
export const withServer = ({ origin, key }: Target, command: string): string =>
  [...assignments({ TOKENSCOPE_URL: origin, TOKENSCOPE_API_KEY: key }), command].join(" \\\n  ");
