import type { AnyNode, Node, Program, VariableDeclaration } from "acorn";
import {
  boundNames,
  childrenOf,
  finalExpressions,
  needsFunction,
  parenthesizeFinalObject,
  parseSnippet,
} from "./syntax";

interface Edit {
  start: number;
  end: number;
  text: string;
}

/** A snippet as two scripts for indirect eval. Both keep the snippet's line numbers. */
export interface Rewritten {
  /** The top-level names that it declares. */
  names: string[];
  /** Declares those names as globals, and defines the functions among them. */
  declarations: string;
  /** Runs the rest. Its completion value is the snippet's value, or a promise of it. */
  body: string;
}

/**
 * Makes top-level declarations outlive the snippet, and lets a later one repeat them: eval would drop
 * `const`, `let` and `class`. Each becomes a global `var`, and an assignment where it stood.
 */
export function rewrite(snippet: string): Rewritten {
  const source = parenthesizeFinalObject(snippet);
  const program = parseSnippet(source);
  const names: string[] = [];
  const edits: Edit[] = [];
  let functions = "";
  let functionsEnd = 0;

  for (const node of program.body) {
    if (node.type === "VariableDeclaration" && !node.kind.includes("using")) {
      names.push(...node.declarations.flatMap(({ id }) => boundNames(id)));
      edits.push(...assignments(node));
    } else if (node.type === "ClassDeclaration") {
      names.push(node.id.name);
      edits.push(insert(node.start, `;{let {} = [${node.id.name} = `), insert(node.end, "]}"));
    } else if (node.type === "FunctionDeclaration") {
      names.push(node.id.name);
      const text = source.slice(node.start, node.end);
      functions += lineBreaks(source.slice(functionsEnd, node.start)) + text;
      functionsEnd = node.end;
      edits.push({ start: node.start, end: node.end, text: `;${lineBreaks(text)}` });
    }
  }

  const declarations = names.length > 0 ? `var ${names.join(",")};${functions}` : "";
  if (!needsFunction(program)) return { names, declarations, body: applyEdits(source, edits) };
  return {
    names,
    declarations,
    body: `(async () => {${applyEdits(source, [...edits, ...returns(program)])}\n})()`,
  };
}

/** The global through which `clock/operands.ts` sees a snippet's operands. */
export const operandsName = "$operands";

/** The operators that turn a time into its number, or compare its text. */
const timeOperator = /^([<>]=?|-)$/;
const comment = /\/\*.*?\*\/|\/\/[^\n\r]*/gs;

/** Writes `a < b` as `$operands.left(a, b) < $operands.right()`, which keeps the order of evaluation and the lines. */
export function pairOperands(snippet: string): string {
  const source = parenthesizeFinalObject(snippet);
  const edits: Edit[] = [];
  const visit = (node: AnyNode) => {
    childrenOf(node).forEach(visit);
    if (node.type !== "BinaryExpression" || !timeOperator.test(node.operator)) return;
    const { left, right, operator } = node;
    if ([left, right].some((side) => side.type === "Literal" && typeof side.value !== "string")) return;
    const between = source.slice(left.end, right.start).replace(comment, ({ length }) => " ".repeat(length));
    const start = left.end + between.indexOf(operator);
    edits.push(
      insert(node.start, ` ${operandsName}.left(`),
      { start, end: start + operator.length, text: "," },
      insert(node.end, `) ${operator} ${operandsName}.right()`),
    );
  };
  visit(parseSnippet(source));
  return applyEdits(source, edits);
}

/** `const a = 1, b` becomes `{let {} = [a = 1, b = undefined]}`, which like a declaration has no value. */
function assignments({ start, end, kind, declarations }: VariableDeclaration): Edit[] {
  const unset = kind === "var" ? [] : declarations.filter(({ init }) => !init);
  return [
    { start, end: start + kind.length, text: ";{let {} = [" },
    ...unset.map((declarator) => insert(declarator.end, " = undefined")),
    insert((declarations.at(-1) as Node).end, "]"),
    insert(end, "}"),
  ];
}

function returns(program: Program): Edit[] {
  return finalExpressions(program).map(({ start }) => insert(start, "return "));
}

function insert(at: number, text: string): Edit {
  return { start: at, end: at, text };
}

function applyEdits(source: string, edits: Edit[]): string {
  let result = "";
  let done = 0;
  for (const { start, end, text } of edits.toSorted((a, b) => a.start - b.start)) {
    result += source.slice(done, start) + text;
    done = end;
  }
  return result + source.slice(done);
}

function lineBreaks(text: string): string {
  return "\n".repeat(text.match(/\r\n|[\n\r\u2028\u2029]/g)?.length ?? 0);
}
