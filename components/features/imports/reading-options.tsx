import { type ReactNode, useId } from "react";
import { TenantPicker } from "@/components/data/form/tenant-picker";
import { Select } from "@/components/ui/select";
import { INPUT } from "@/components/ui/styles";
import { searchTimezones } from "@/components/view/bar/timezones";
import type { Inspection } from "@/lib/features/imports/file/inspect-file";
import type { ImportOptions } from "@/lib/features/imports/schemas";
import { dimensionLabel } from "@/lib/trace/dimensions";

interface Props {
  inspection: Inspection;
  options: ImportOptions;
  onChange(options: ImportOptions): void;
  onEncoding(encoding: string): void;
}

const DIMENSIONS = ["service", "environment", "provider", "model"] as const;
const DEFAULTS = [
  ...DIMENSIONS.map((name) => [name, dimensionLabel(name)] as const),
  ["metadata.file", "File label"] as const,
];
const DATE_ORDERS = [
  { value: "", label: "From the file" },
  { value: "dmy", label: "Day first" },
  { value: "mdy", label: "Month first" },
] as const;
const DECIMAL_MARKS = [
  { value: "", label: "From the file" },
  { value: "point", label: "Point: 1,234.5" },
  { value: "comma", label: "Comma: 1.234,5" },
] as const;
// prettier-ignore
export const ENCODINGS = [
  "utf-8", "windows-1252", "utf-16le", "utf-16be", "windows-1250", "windows-1251", "macintosh", "shift_jis", "gbk", "big5", "euc-kr",
].map((value) => ({ value, label: value }));
const SELECT = "w-full [&_select]:h-8 [&_select]:border-line-strong [&_select]:text-sm [&_select]:font-normal";

function Group({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <fieldset className="min-w-0">
      <legend className="mb-1.5 text-xs font-medium">{title}</legend>
      <div className="grid grid-cols-2 gap-x-3 gap-y-2 sm:grid-cols-3 lg:grid-cols-6">{children}</div>
    </fieldset>
  );
}

function Labelled({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <label className="grid min-w-0 grid-cols-1 content-start gap-1 text-xs font-medium text-ink-soft [&_input]:font-normal">
      {label}
      {children}
    </label>
  );
}

export function ReadingOptions({ inspection, options, onChange, onEncoding }: Props): ReactNode {
  const zones = useId();
  const change = (changes: ImportOptions): void => onChange({ ...options, ...changes });
  return (
    <div className="grid gap-4 p-4">
      <Group title="For rows that have none">
        <TenantPicker
          defaultValue={options.defaults?.tenant}
          onChange={(tenant) => change({ defaults: { ...options.defaults, tenant } })}
        />
        {DEFAULTS.map(([name, label]) => (
          <Labelled key={name} label={label}>
            <input
              className={INPUT}
              value={options.defaults?.[name] ?? ""}
              onChange={({ target }) => change({ defaults: { ...options.defaults, [name]: target.value } })}
            />
          </Labelled>
        ))}
      </Group>
      <Group title="Where a value does not say">
        {!inspection.format && (
          <Labelled label="Time zone">
            <input
              className={INPUT}
              list={zones}
              placeholder="UTC"
              value={options.timezone ?? ""}
              onChange={({ target }) => change({ timezone: target.value })}
            />
          </Labelled>
        )}
        {inspection.table && (
          <>
            <Labelled label="Date order">
              <Select
                label="Date order"
                className={SELECT}
                value={options.date_order ?? ""}
                options={DATE_ORDERS}
                onChange={(order) => change({ date_order: order || undefined })}
              />
            </Labelled>
            <Labelled label="Decimal mark">
              <Select
                label="Decimal mark"
                className={SELECT}
                value={options.decimal ?? ""}
                options={DECIMAL_MARKS}
                onChange={(mark) => change({ decimal: mark || undefined })}
              />
            </Labelled>
          </>
        )}
        <Labelled label="Encoding">
          <Select
            label="Encoding"
            className={SELECT}
            value={inspection.encoding}
            options={ENCODINGS}
            onChange={onEncoding}
          />
        </Labelled>
      </Group>
      <label className="flex w-fit items-center gap-2 text-xs">
        <input
          type="checkbox"
          className="accent-accent"
          checked={options.replace ?? false}
          onChange={({ target }) => change({ replace: target.checked || undefined })}
        />
        Replace earlier imports of these attempts
      </label>
      <datalist id={zones}>
        {searchTimezones("", 0).map((zone) => (
          <option key={zone} value={zone} />
        ))}
      </datalist>
    </div>
  );
}
