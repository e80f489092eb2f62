import type { Dialect } from "../dialect";

/** Mastra follows the conventions, with names of its own for what they lack. */
export const mastra: Dialect = {
  call: { cache_write_1h_tokens: ["gen_ai.usage.cache_creation.1h_input_tokens"] },
  items: {
    input_audio_tokens: ["gen_ai.usage.audio_input_tokens"],
    output_audio_tokens: ["gen_ai.usage.audio_output_tokens"],
  },
  place: { user_id: ["mastra.metadata.resourceId"] },
  labelPrefixes: ["mastra.metadata."],
};
