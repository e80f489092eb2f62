import { ChevronDown } from "lucide-react";
import { type ReactElement, useId } from "react";
import { useFieldError } from "@/components/data/form/form";
import { FormEnd } from "@/components/data/form/form-end";
import { Button } from "@/components/ui/button";
import { INPUT } from "@/components/ui/styles";

export const LABEL = "text-xs font-medium text-ink-soft";

interface SelectProps<Value extends string> {
  label: string;
  /** Its path in the request. */
  name?: string;
  value: Value;
  options: [value: Value, label: string][];
  /** The heading that an option is listed under. */
  headingOf?(value: Value): string;
  onChange(value: Value): void;
}

export function SelectField<Value extends string>({
  label,
  name,
  value,
  options,
  headingOf,
  onChange,
}: SelectProps<Value>): ReactElement {
  const id = useId();
  const { marks, message } = useFieldError(name);
  const list = (some: typeof options): ReactElement[] =>
    some.map(([option, text]) => (
      <option key={option} value={option}>
        {text}
      </option>
    ));
  return (
    <div className="relative grid min-w-0 content-start gap-1">
      <label htmlFor={id} className={LABEL}>
        {label}
      </label>
      <select
        id={id}
        {...marks}
        value={value}
        onChange={(event) => onChange(event.target.value as Value)}
        className={`${INPUT} cursor-pointer appearance-none truncate pr-7`}
      >
        {headingOf
          ? [...new Set(options.map(([option]) => headingOf(option)))].map((heading) => (
              <optgroup key={heading} label={heading}>
                {list(options.filter(([option]) => headingOf(option) === heading))}
              </optgroup>
            ))
          : list(options)}
      </select>
      <ChevronDown aria-hidden className="pointer-events-none absolute top-7.25 right-2 size-3.5 text-ink-muted" />
      {message}
    </div>
  );
}

interface FooterProps {
  change: { error: Error | null; isPending: boolean };
  label: string;
  onCancel(): void;
}

export function FormFooter({ change, label, onCancel }: FooterProps): ReactElement {
  return (
    <div className="mt-1">
      <FormEnd error={change.error} onCancel={onCancel}>
        <Button type="submit" variant="primary" disabled={change.isPending}>
          {label}
        </Button>
      </FormEnd>
    </div>
  );
}
