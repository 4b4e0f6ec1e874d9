import type { Calendar, Period, PeriodName } from "../connector/protocol.gen";
import { type FieldProps, SelectField, TextField } from "../ui/fields";
import { asChosen, offered, PERIODS } from "./periods";

interface PeriodProps extends Omit<FieldProps<Period | undefined>, "label"> {
  /** Offers to have no period, in these words. */
  optional?: string;
  calendar: Calendar | undefined;
}

export function PeriodFields({ value, onValue, optional, calendar }: PeriodProps) {
  const names = offered(Object.keys(PERIODS) as PeriodName[], calendar, value?.name);
  const periods = Object.fromEntries(names.map((name) => [name, PERIODS[name]]));
  return (
    <>
      <SelectField<PeriodName | "none">
        label="Period"
        value={value?.name ?? "none"}
        options={optional ? { none: optional, ...periods } : periods}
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
