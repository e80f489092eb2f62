import type { Row } from "../api";
import { type Fields, fields, parseJson, text } from "../json";
import { ignore } from "../problems";
import type { Private } from "../redact";
import { within } from "../within";
import { ClientTimeout } from "./client-timeout";
import { type Endpoint, readEndpoint } from "./endpoint";
import { FormFields } from "./form-fields";

const CREDENTIAL_NAME = /auth|key|token|secret|cookie|sig/i;
const SHORTEST_CREDENTIAL = 6;
/** Keys whose values are the API's own words, which an error needs in order to make sense. */
const SETTING_KEY = /^(?:model|role|type|name|required|include|service_tier|tool_choice|\w*(?:effort|format|version))$/;
const BODY_WAIT_MS = 100;

function textsIn(body: unknown): string[] {
  const texts: string[] = [];
  for (const pending = [body]; pending.length > 0;) {
    const value = pending.pop();
    if (typeof value === "string") texts.push(value);
    if (typeof value !== "object" || value === null) continue;
    for (const [key, item] of Object.entries(value)) if (!SETTING_KEY.test(key)) pending.push(item);
  }
  return texts;
}

/** A request to a model, read without changing it. Its body is parsed only when that is needed. */
export class ModelRequest {
  readonly headers: Headers;
  readonly areHeadersKnown: boolean;
  /** The caller's own, unless its body is an upload that can be read only as it is sent. */
  readonly init: RequestInit | undefined;
  readonly signal: AbortSignal | undefined;
  readonly timeout: ClientTimeout;
  /** Set while a body that can only be read asynchronously is on its way. */
  reading?: Promise<void>;
  body = "";
  private parsed?: Fields;

  static from(input: RequestInfo | URL, init: RequestInit | undefined): ModelRequest | undefined {
    const request = typeof input === "object" && "url" in input ? input : undefined;
    const address = request?.url ?? String(input);
    if ((init?.method ?? request?.method)?.toUpperCase() !== "POST" || !URL.canParse(address)) return undefined;
    const url = new URL(address);
    const endpoint = readEndpoint(url);
    return endpoint && new ModelRequest(url, endpoint, request, init);
  }

  private constructor(
    readonly url: URL,
    readonly endpoint: Endpoint,
    request: Request | undefined,
    init: RequestInit | undefined,
  ) {
    const headers = init?.headers ?? request?.headers;
    // An iterator can be read only once, and that read is the provider's.
    const isIterator = typeof fields(headers).next === "function";
    this.headers = headers instanceof Headers ? headers : new Headers(isIterator ? undefined : headers);
    this.areHeadersKnown = !isIterator;
    this.init = init;
    this.signal = (init?.signal === undefined ? request?.signal : init.signal) ?? undefined;
    this.timeout = new ClientTimeout(this.headers, this.signal);
    const body = init?.body;
    if (typeof body === "string") this.take(body);
    else if (ArrayBuffer.isView(body) || body instanceof ArrayBuffer) this.take(new TextDecoder().decode(body));
    else if (body instanceof FormData) this.takeForm(body);
    else if (body instanceof ReadableStream && this.isMultipart) this.init = { ...init, body: this.watchForm(body) };
    else if (body instanceof Blob) this.readLater(body);
    else if (body == null && request && !request.bodyUsed) this.readLater(request.clone());
  }

  get isMultipart(): boolean {
    return /^multipart\//i.test(this.headers.get("content-type") ?? "");
  }

  /** A form is kept as the JSON of its fields. Its size stands for its files, by which retries are told apart. */
  private take(body: string): void {
    this.body = this.isMultipart ? JSON.stringify({ ...new FormFields().add(body).values, bytes: body.length }) : body;
    this.parsed = undefined;
  }

  private takeForm(form: FormData): void {
    const entries = [...form].map(([name, value]) => [name, typeof value === "string" ? value : value.size]);
    this.body = JSON.stringify(Object.fromEntries(entries));
  }

  private watchForm(body: ReadableStream<Uint8Array>): ReadableStream<Uint8Array> {
    const form = new FormFields();
    this.parsed = form.values;
    return form.watch(body);
  }

  private readLater(source: { text(): Promise<string> }): void {
    const read = source.text().then((body) => this.take(body), ignore);
    this.reading = within(BODY_WAIT_MS, read).then(() => (this.reading = undefined));
  }

  /** For a body that is read elsewhere. The row waits for `json`, which must not reject. */
  expect(json: Promise<string>): void {
    this.reading = json.then((body) => {
      this.body = body;
      this.parsed = this.reading = undefined;
    });
  }

  json(): Fields {
    return (this.parsed ??= fields(parseJson(this.body)));
  }

  asked(): Row {
    const { endpoint } = this;
    const body = this.json();
    const cap = [
      body.max_completion_tokens,
      body.max_output_tokens,
      body.max_tokens,
      fields(body.generationConfig).maxOutputTokens,
      fields(body.generation_config).max_output_tokens,
      fields(body.inferenceConfig).maxTokens,
      fields(body.options).num_predict,
    ].find((value): value is number => Number.isInteger(value) && Number(value) >= 0 && Number(value) < 2 ** 31);
    return {
      model: (endpoint.model ?? text(body.model) ?? endpoint.deployment)?.slice(0, 256),
      max_output_tokens: cap,
      streaming: body.stream === undefined ? endpoint.streams : String(body.stream) === "true",
    };
  }

  privateParts(): Private {
    const named = [...this.headers, ...this.url.searchParams].filter(([name]) => CREDENTIAL_NAME.test(name));
    const values = [this.url.password, ...named.map(([, value]) => value.replace(/^(?:Bearer|Basic) /i, ""))];
    return { credentials: values.filter((value) => value.length >= SHORTEST_CREDENTIAL), texts: textsIn(this.json()) };
  }
}
