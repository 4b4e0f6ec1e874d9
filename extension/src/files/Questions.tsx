import type { FileChoices } from "../connector/protocol.gen";
import { SelectField } from "../ui/fields";
import { Notice } from "../ui/Notice";
import type { Question } from "./parse/questions";

interface Props {
  questions: Question[];
  choices: FileChoices;
  onChoice: (choice: FileChoices) => void;
}

/** What is asked about the table as a whole. A question stays once it is answered, so that the answer can change. */
export function Questions({ questions, choices, onChoice }: Props) {
  const isMade = (choice: FileChoices) =>
    Object.entries(choice).every(([key, value]) => choices[key as keyof FileChoices] === value);
  return questions.map(({ label, text, answers, answered }) => {
    // The preview is a moment behind the choices.
    const made = answers.findIndex(({ choice }) => isMade(choice));
    const value = answers[made < 0 ? (answered ?? -1) : made]?.label ?? "";
    const options = Object.fromEntries(answers.map(({ label }) => [label, label]));
    return (
      <Notice key={label} tone="warning">
        <p>{text}</p>
        <SelectField
          label={label}
          value={value}
          options={value ? options : { "": "Choose", ...options }}
          onValue={(picked) => onChoice(answers.find(({ label }) => label === picked)?.choice ?? {})}
        />
      </Notice>
    );
  });
}
