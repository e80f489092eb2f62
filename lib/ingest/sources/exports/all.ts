import { claudeCode } from "./claude-code";
import type { SourceFormat } from "./format";

/** The first that recognises a record is taken. */
export const SOURCE_FORMATS: SourceFormat[] = [claudeCode];
