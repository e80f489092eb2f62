/** A limit's header is named as its remainder's is, with one of these swaps. The last two are LiteLLM's. */
export const LIMIT_SPELLINGS = [
  ["remaining", "limit"],
  ["remaining-requests", "rpm-limit"],
  ["remaining-tokens", "tpm-limit"],
] as const;

/** A policy may follow the number: `100, 100;w=60`. Azure's -1 and LiteLLM's `None` say nothing. */
export const HEADER_COUNT = String.raw`^\d{1,15}(?:\.\d{1,20})?$`;
