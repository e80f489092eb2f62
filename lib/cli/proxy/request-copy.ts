import type { Transform } from "node:stream";
import { FormFields } from "@/sdk/src/call/form-fields";
import { createDecoder, isEncoded } from "./decoders";
import type { HeaderMap } from "./headers";

export const MAX_COPY_BYTES = 64 * 2 ** 20;

/** Reads a request's body beside its way to the upstream. Of a form it keeps the fields, and none of the files. */
export class RequestCopy {
  /** The body as JSON, or empty if it could not be read. */
  readonly json: Promise<string>;
  isRead = false;
  private settle?: (json: string) => void;
  private readonly decoder?: Transform;
  private readonly form?: FormFields;
  private readonly utf8 = new TextDecoder();
  private text = "";
  private size = 0;

  constructor(headers: HeaderMap, isForm: boolean) {
    this.json = new Promise((resolve) => (this.settle = resolve));
    if (isForm) this.form = new FormFields();
    this.decoder = createDecoder(headers)?.on("data", this.add).on("end", this.finish).on("error", this.abandon);
    if (!this.decoder && isEncoded(headers)) this.abandon();
  }

  write(bytes: Buffer): void {
    if (!this.settle) return;
    if (this.decoder) this.decoder.write(bytes);
    else this.add(bytes);
  }

  end(): void {
    if (this.decoder) this.decoder.end();
    else this.finish();
  }

  readonly abandon = (): void => {
    this.decoder?.destroy();
    this.settleWith(this.form ? JSON.stringify(this.form.values) : "");
  };

  private readonly add = (bytes: Buffer): void => {
    this.size += bytes.length;
    const piece = this.utf8.decode(bytes, { stream: true });
    if (this.form) this.form.add(piece);
    else this.text += piece;
    if (this.size > MAX_COPY_BYTES && (this.decoder || !this.form)) this.abandon();
  };

  private readonly finish = (): void => {
    if (!this.settle) return;
    this.isRead = true;
    // A form's size stands for its files, by which retries are told apart.
    this.settleWith(this.form ? JSON.stringify({ ...this.form.values, bytes: this.size }) : this.text);
  };

  private settleWith(json: string): void {
    this.settle?.(json);
    this.settle = undefined;
    this.text = "";
  }
}
