import { type Dialect, firstOf, hasAny, recordIn, roleByWord, type SpanReader, textAt } from "../dialect";
import { INPUT_TOKENS, OUTPUT_TOKENS } from "./gen-ai";

const KIND = "langsmith.span.kind";
const DETAILS = ["gen_ai.usage.input_token_details", "gen_ai.usage.output_token_details"];

/** LangChain's usage object, put together again. Its details may be as Python prints them. */
const usageFromDetails: SpanReader = (span) => {
  if (!hasAny(span, DETAILS)) return undefined;
  const [input_token_details, output_token_details] = DETAILS.map((name) =>
    recordIn(textAt(span, name).replaceAll("'", '"').replaceAll("None", "null")),
  );
  const [input_tokens, output_tokens] = [INPUT_TOKENS, OUTPUT_TOKENS].map((names) => firstOf(span.attributes, names));
  return { input_tokens, output_tokens, input_token_details, output_token_details };
};

/** Only its own kind can be trusted: it calls a prompt template a chat, and guesses `gen_ai.system` from the model. */
export const langSmith: Dialect = {
  roleOf: roleByWord(KIND, { llm: "llm", embedding: "llm", tool: "tool" }),
  isEmbedding: (span) => textAt(span, KIND).toLowerCase() === "embedding",
  call: {
    provider: ["langsmith.metadata.ls_provider"],
    model: ["langsmith.metadata.ls_model_name"],
    usage: ["langsmith.usage_metadata", usageFromDetails],
  },
  // Its `langsmith.trace.session_id` names a project. A conversation is in its metadata.
  labelPrefixes: ["langsmith.metadata."],
};
