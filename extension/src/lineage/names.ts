/** Which of the sandbox's names a snippet spells, read from its syntax. */
import type { AnyNode } from "acorn";
import { boundNames, parenthesizeFinalObject, parseSnippet } from "../sandbox/worker/syntax";

export interface Names {
  /** Those that it spells before it has set them itself. */
  reads: Set<string>;
  /** Those that it gives a value, at its top level or by assignment. */
  sets: Set<string>;
  /** Its top-level functions, with the names that each reads whenever it is called. */
  functions: Map<string, Set<string>>;
  /** Whether it may have changed, in place, something that it reads. */
  changes: boolean;
  /** Each key that it writes, with those whose values go into it. */
  writes: [key: string, from: string[]][];
}

/** Stands for a key that the syntax does not show: one that is computed, or whatever a variable holds. */
export const anyKey = "";

const arithmetic = ["Number", "Math", "exact"];
const changers = ["push", "unshift", "splice", "set", "add", "assign"];

/** A snippet that cannot be parsed has not run, and spells nothing. */
export function namesIn(code: string): Names {
  const names: Names = {
    reads: new Set(),
    sets: new Set(),
    functions: new Map(),
    changes: false,
    writes: [],
  };
  const spell = (node?: AnyNode | null) => {
    for (const name of spelt(node)) if (!names.sets.has(name)) names.reads.add(name);
  };
  const bind = (bound: string[], value?: AnyNode | null) => {
    spell(value);
    for (const name of bound) {
      names.sets.add(name);
      if (value?.type.includes("Function")) names.functions.set(name, new Set(spelt(value)));
    }
  };
  try {
    const program = parseSnippet(parenthesizeFinalObject(code));
    for (const statement of program.body) {
      const node = statement.type === "ExpressionStatement" ? statement.expression : statement;
      if (node.type === "VariableDeclaration") {
        for (const { id, init } of node.declarations) bind(boundNames(id), init);
      } else if (node.type === "FunctionDeclaration" || node.type === "ClassDeclaration") {
        bind(boundNames(node.id), node);
      } else if (node.type === "AssignmentExpression" && node.operator === "=" && assigned(node).length > 0) {
        bind(assigned(node), node.right);
      } else spell(node);
    }
    const everyNode = within(program);
    for (const name of everyNode.flatMap(assigned)) names.sets.add(name);
    names.changes = everyNode.some(changesInPlace);
    names.writes = everyNode.flatMap(written);
  } catch {}
  return names;
}

/** A column or a key may have a dataset's name, and so may a function's own parameter. None of them reads it. */
function spelt(node?: AnyNode | null): string[] {
  if (!node) return [];
  if (node.type === "Identifier") return [node.name];
  if (node.type === "MemberExpression" && !node.computed && !isGlobal(node.object)) return spelt(node.object);
  if (node.type === "Property" && !node.computed) return spelt(node.value);
  const own = "params" in node ? [node.id ?? null, ...node.params].flatMap(boundNames) : [];
  return childrenOf(node)
    .flatMap(spelt)
    .filter((name) => !own.includes(name));
}

function assigned(node: AnyNode): string[] {
  if (node.type === "VariableDeclaration" && node.kind === "var")
    return node.declarations.flatMap(({ id }) => boundNames(id));
  if (node.type !== "AssignmentExpression") return [];
  const { left } = node;
  return left.type === "MemberExpression" && isGlobal(left.object) ? spelt(left.property) : boundNames(left);
}

function written(node: AnyNode): Names["writes"] {
  if (node.type === "AssignmentExpression" && node.left.type === "MemberExpression")
    return [[keyOf(node.left.property, node.left.computed), keysIn(node.right)]];
  if (node.type !== "ObjectExpression") return [];
  return node.properties.flatMap((one): Names["writes"] =>
    one.type === "Property" ? [[keyOf(one.key, one.computed), keysIn(one.value)]] : [],
  );
}

function keyOf(key: AnyNode, computed: boolean): string {
  if (key.type === "Literal") return String(key.value);
  return key.type === "Identifier" && !computed ? key.name : anyKey;
}

/** The keys whose values an expression's own is made of. */
function keysIn(node: AnyNode): string[] {
  switch (node.type) {
    case "Literal":
    case "ObjectExpression":
    case "ArrayExpression":
      return [];
    case "Identifier":
      return arithmetic.includes(node.name) ? [] : [anyKey];
    case "MemberExpression":
      return [keyOf(node.property, node.computed)];
    case "CallExpression": {
      const { callee } = node;
      return [callee.type === "MemberExpression" ? callee.object : callee, ...node.arguments].flatMap(keysIn);
    }
    case "ConditionalExpression":
      return [node.consequent, node.alternate].flatMap(keysIn);
    case "BinaryExpression":
    case "LogicalExpression":
    case "UnaryExpression":
    case "ChainExpression":
      return childrenOf(node).flatMap(keysIn);
    default:
      return [anyKey];
  }
}

function changesInPlace(node: AnyNode): boolean {
  if (node.type === "AssignmentExpression") return node.left.type === "MemberExpression";
  if (node.type !== "CallExpression" || node.callee.type !== "MemberExpression") return false;
  const { property } = node.callee;
  return property.type === "Identifier" && changers.includes(property.name);
}

function isGlobal(node: AnyNode): boolean {
  return node.type === "Identifier" && (node.name === "globalThis" || node.name === "self");
}

function within(node: AnyNode): AnyNode[] {
  return [node, ...childrenOf(node).flatMap(within)];
}

function childrenOf(node: AnyNode): AnyNode[] {
  return Object.values(node)
    .flat()
    .filter((child) => typeof child?.type === "string");
}
