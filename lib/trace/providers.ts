import { normalName, spellings } from "./normal-name";

const PROVIDERS = spellings({
  openai: "text-completion-openai",
  anthropic: "claude",
  google:
    "gemini google-gemini google-ai google-ai-studio google-genai google-generative-ai google-gla google-vertex google-vertex-ai vertex vertex-ai vertex-ai-beta gcp gcp.gemini gcp.vertex_ai gcp.gen_ai google-cloud",
  azure:
    "azure-openai azure-ai azure-text azure.ai.openai azure.ai.inference az.ai.openai az.ai.inference azure-ai-foundry",
  bedrock: "aws aws-bedrock amazon-bedrock bedrock-converse bedrock-runtime",
  mistral: "mistral-ai",
  xai: "grok",
  groq: "",
  deepseek: "",
  cohere: "cohere-chat",
  together: "together-ai",
  fireworks: "fireworks-ai",
  openrouter: "",
  perplexity: "perplexity-ai pplx",
  cerebras: "",
  huggingface: "hf",
  moonshot: "moonshot-ai",
  zai: "",
  zhipu: "zhipu-ai",
  dashscope: "",
  deepinfra: "",
  litellm: "litellm-proxy",
  ollama: "ollama-chat",
  vllm: "hosted-vllm",
});
/** The Vercel AI SDK names the API after the provider, as in `openai.chat`. */
const API_SUFFIX = /\.(?:chat|responses|messages|completions?|embeddings?)$/;

/** Undefined for a name that is not in the table. */
export const knownProvider = (name: string): string | undefined => PROVIDERS.get(normalName(name));

/** A provider's one spelling. A name that is not in the table is only lower-cased. */
export function providerName(sent: string): string {
  const known = knownProvider(sent);
  if (known) return known;
  const name = sent.trim().toLowerCase();
  return knownProvider(name.replace(API_SUFFIX, "")) ?? name;
}
