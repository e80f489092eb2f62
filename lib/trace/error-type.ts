import type { ErrorType } from "./row";

const CONTEXT_LENGTH =
  /context.?(?:length|window|size|limit)|(?:prompt|input) is too long|prompt too long|maximum (?:prompt|input|model) length|input token count.{0,40}exceeds|too many (?:input|total text) tokens|too many tokens: |exceeded model token limit|reduce the length of the (?:messages|prompt)|range of input length|max_new_tokens. must be <=/i;
const BAD_KEY =
  /(?:invalid|incorrect|missing|no|expired).?(?:x-)?api.?key|api.?key.{0,12}(?:not valid|invalid|expired|missing)|authentication|unauthenticated|UnrecognizedClient|ExpiredToken/i;

const BY_WORDS: ReadonlyArray<[ErrorType, RegExp]> = [
  ["context_length", CONTEXT_LENGTH],
  ["auth", BAD_KEY],
  ["auth", /unauthori[sz]ed|permission.?(?:denied|error)|access.?denied|forbidden/i],
  [
    "network",
    /\bE(?:CONN[A-Z]+|NOTFOUND|PIPE|AI_AGAIN|HOSTUNREACH|NETUNREACH|TIMEDOUT)\b|UND_ERR_|socket|connect(?:ion)?.?(?:error|reset|refused|closed|aborted|lost|timeout)|fetch failed|failed to fetch|network|getaddrinfo|name resolution|\bdns\b|\b(?:ssl|tls)|certificate|premature close|\bterminated\b|ProtocolError|(?:Remote|Server)Disconnected|ChunkedEncoding|IncompleteRead|(?:Read|Write|ClientPayload|ClientOS|ClientConnector)Error|broken pipe|unexpected eof|other side closed/i,
  ],
  ["invalid_request", /invalid.?(?:request|argument|param)|bad.?request|validation|unprocessable|not.?found/i],
  [
    "server",
    /server.?error|internal.?(?:server|error|failure)|"(?:api_error|INTERNAL)"|unavailable|bad.?gateway|gateway.?time|overloaded|Model(?:Stream)?Error|ModelTimeout/i,
  ],
];
const STATUS_IN_TEXT = /(?:^|\b(?:error code|status(?:.?code)?|http|code)[\\"':= ]{1,5})([45]\d\d)\b/i;

const CLIENT_TIMEOUT =
  /(?:API|APIConnection|Read|Write|Connect|Pool|Socket|Headers|Body|Http)Timeout|\bTimeout(?:Error|Exception)\b|litellm\.Timeout|\bE(?:SOCKET)?TIMEDOUT\b|UND_ERR_[A-Z]+_TIMEOUT|Client\.Timeout/;
const TIMEOUT_WORDS = /timed.?out|\btime.?out\b|deadline exceeded/i;
const NOT_THE_CLIENT = /gateway|upstream|timeout_error|ModelTimeout|DEADLINE_EXCEEDED|invalid|server_error|api_error/;

function errorTypeFromStatus(httpStatus: number): ErrorType {
  if (httpStatus === 401 || httpStatus === 403 || httpStatus === 407) return "auth";
  if (httpStatus >= 500) return "server";
  return [402, 408, 409, 424, 429, 498, 499].includes(httpStatus) ? "other" : "invalid_request";
}

export function errorTypeFromText(text: string): ErrorType | null {
  return BY_WORDS.find(([, words]) => words.test(text))?.[0] ?? null;
}

/** The kind of a failure, or null when there is no evidence at all. */
export function errorTypeOf(httpStatus: number | null, text: string): ErrorType | null {
  if (httpStatus !== null && httpStatus >= 400) {
    const type = errorTypeFromStatus(httpStatus);
    if (type !== "auth" && CONTEXT_LENGTH.test(text)) return "context_length";
    // Gemini and xAI answer a bad key with 400.
    return type === "invalid_request" && BAD_KEY.test(text) ? "auth" : type;
  }
  if (text === "") return null;
  const quoted = STATUS_IN_TEXT.exec(text)?.[1];
  return quoted ? errorTypeOf(Number(quoted), text) : (errorTypeFromText(text) ?? "other");
}

/** Whether the client gave up waiting. A timeout that the provider reports, such as a 504, is an error. */
export function isClientTimeout(httpStatus: number | null, text: string): boolean {
  if (text === "") return false;
  // Some clients put 408 or 499 on their own exception.
  if (httpStatus !== null && httpStatus >= 400) return [408, 499].includes(httpStatus) && CLIENT_TIMEOUT.test(text);
  if (CLIENT_TIMEOUT.test(text)) return true;
  if (!TIMEOUT_WORDS.test(text) || STATUS_IN_TEXT.test(text)) return false;
  return !NOT_THE_CLIENT.test(text) && !NOT_THE_CLIENT.test(text.toLowerCase());
}
