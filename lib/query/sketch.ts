import type { LogSums } from "./formula";

/**
 * Percentiles that can be added up and taken away: values are counted in bins whose widths grow with the value.
 * Stored as a version byte, the number of bins in use, then each one's distance from the last and its count, as varints.
 * Stored sketches can be concatenated.
 */
export const SKETCH_VERSION = 1;

// A little under 1%, which leaves room to round the answer.
const ACCURACY = 0.0099;
const GAMMA = (1 + ACCURACY) / (1 - ACCURACY);
const LOG_GAMMA = Math.log(GAMMA);
/** Bin 0 holds zero. The rest reach from 1e-9 to 1e26, and the outermost also take what lies beyond. */
const BIN_OF_ONE = 1050;
const BINS = 4096;

/** For a store that finds the bins itself. */
export const BINNING = { growth: GAMMA, binOfOne: BIN_OF_ONE, bins: BINS };

function binOf(value: number): number {
  return value === 0 ? 0 : Math.min(BINS - 1, Math.max(1, Math.ceil(Math.log(value) / LOG_GAMMA) + BIN_OF_ONE));
}

function valueOf(bin: number, isWhole: boolean): number {
  if (bin === 0) return 0;
  const top = GAMMA ** (bin - BIN_OF_ONE);
  const middle = Number((top * (1 - ACCURACY)).toPrecision(5));
  const whole = Math.round(middle);
  const suitsEveryWhole = whole >= Math.floor(top) * 0.99 && whole <= (Math.floor(top / GAMMA) + 1) * 1.01;
  return isWhole && suitsEveryWhole ? whole : middle;
}

/** A value's bin, complemented if the value is being taken away. */
export const signedBin = (value: number, sign: number): number => (sign < 0 ? ~binOf(value) : binOf(value));

const output = new Uint8Array(BINS * 11);

function writeVarint(at: number, value: number): number {
  for (; value >= 128; value = Math.floor(value / 128)) output[at++] = (value % 128) + 128;
  output[at] = value;
  return at + 1;
}

/** A sketch being worked on. It is large, so clear and reuse one. */
export class Sketch {
  private readonly counts = new Float64Array(BINS);
  // Most sketches use a few bins far apart, so those are listed rather than searched for.
  private readonly touched = new Int16Array(BINS);
  private readonly isTouched = new Uint8Array(BINS);
  private size = 0;
  private isSorted = true;
  private readAt = 0;

  clear(): this {
    for (let at = 0; at < this.size; at++) this.counts[this.touched[at]!] = this.isTouched[this.touched[at]!] = 0;
    this.size = 0;
    this.isSorted = true;
    return this;
  }

  private add(bin: number, count: number): void {
    this.counts[bin]! += count;
    if (this.isTouched[bin]) return;
    this.isTouched[bin] = 1;
    if (this.size > 0 && bin < this.touched[this.size - 1]!) this.isSorted = false;
    this.touched[this.size++] = bin;
  }

  private sort(): void {
    if (!this.isSorted) this.touched.subarray(0, this.size).sort();
    this.isSorted = true;
  }

  addBin(signed: number, times = 1): void {
    this.add(signed < 0 ? ~signed : signed, signed < 0 ? -times : times);
  }

  /** Adds big-endian doubles. One with its sign set is taken away instead. */
  addValues(values: Uint8Array, times = 1): void {
    const view = new DataView(values.buffer, values.byteOffset);
    for (let at = 0; at < values.length; at += 8)
      this.add(binOf(Math.abs(view.getFloat64(at))), values[at]! & 0x80 ? -times : times);
  }

  private readVarint(bytes: Uint8Array): number {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = bytes[this.readAt++] ?? 0;
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
  }

  addStored(bytes: Uint8Array, times = 1): void {
    for (this.readAt = 0; this.readAt < bytes.length;) {
      if (bytes[this.readAt++] !== SKETCH_VERSION)
        throw new Error("A stored sketch has an unknown version: rebuild the rollups.");
      for (let left = this.readVarint(bytes), bin = 0; left > 0; left--) {
        bin += this.readVarint(bytes);
        const zigzag = this.readVarint(bytes);
        this.add(bin, times * (zigzag & 1 ? -(zigzag + 1) / 2 : zigzag / 2));
      }
    }
  }

  /** The stored form, or null if it counts nothing. The next call, on any sketch, overwrites it. */
  toBytes(): Uint8Array | null {
    const { counts, touched, size } = this;
    let used = 0;
    for (let at = 0; at < size; at++) if (counts[touched[at]!] !== 0) used++;
    if (used === 0) return null;
    this.sort();
    let end = writeVarint(writeVarint(0, SKETCH_VERSION), used);
    for (let at = 0, last = 0; at < size; at++) {
      const bin = touched[at]!;
      const count = counts[bin]!;
      if (count === 0) continue;
      end = writeVarint(writeVarint(end, bin - last), count < 0 ? -2 * count - 1 : 2 * count);
      last = bin;
    }
    return output.subarray(0, end);
  }

  /** How many values reach the threshold. Those that share its bin count too, and are under 2% short of it. */
  countFrom(threshold: number): number {
    const first = binOf(threshold);
    let count = 0;
    for (const bin of this.touched.subarray(0, this.size)) if (bin >= first) count += this.counts[bin]!;
    return count;
  }

  /** With each value taken as the middle of its bin. */
  logSums(): LogSums {
    let [sum, squares] = [0, 0];
    for (const bin of this.touched.subarray(0, this.size)) {
      const log = bin === 0 ? 0 : Math.log1p(GAMMA ** (bin - BIN_OF_ONE - 0.5));
      sum += this.counts[bin]! * log;
      squares += this.counts[bin]! * log * log;
    }
    return [sum, squares];
  }

  /** By nearest rank, within 1%. For whole-numbered values the answer is whole too, where that keeps it within 1%. */
  percentile(percent: number, isWhole = false): number | null {
    const { counts, touched, size } = this;
    this.sort();
    let total = 0;
    for (let at = 0; at < size; at++) total += counts[touched[at]!]!;
    let left = Math.ceil((total * percent) / 100);
    for (let at = 0; total > 0 && at < size; at++)
      if ((left -= counts[touched[at]!]!) <= 0) return valueOf(touched[at]!, isWhole);
    return null;
  }
}
