import type { Period, PeriodName } from "../connector/protocol.gen";
import { type FieldProps, SelectField, TextField } from "../ui/fields";
import { asChosen, PERIODS } from "./periods";

interface PeriodProps extends Omit<FieldProps<Period | undefined>, "label"> {
  /** Offers to have no period, in these words. */
  optional?: string;
}

export function PeriodFields({ value, onValue, optional }: PeriodProps) {
  return (
    <>
      <SelectField<PeriodName | "none">
        label="Period"
        value={value?.name ?? "none"}
        options={optional ? { none: optional, ...PERIODS } : PERIODS}
        onValue={(name) => onValue(name === "none" ? undefined : asChosen({ ...value, name }))}
      />
      {value?.name === "custom" && (
        <>
          <TextField
            date
            required
            label="First day"
            value={value.from ?? ""}
            onValue={(from) => onValue({ ...value, from })}
          />
          <TextField
            date
            required
            label="Last day"
            value={value.to ?? ""}
            onValue={(to) => onValue({ ...value, to })}
          />
        </>
      )}
    </>
  );
}
