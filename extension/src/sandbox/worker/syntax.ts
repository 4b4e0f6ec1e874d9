import { type AnyNode, type Options, type Pattern, type Program, parse, tokenizer, tokTypes } from "acorn";

const options: Options = {
  ecmaVersion: "latest",
  allowAwaitOutsideFunction: true,
  allowReturnOutsideFunction: true,
};

export function parseSnippet(source: string): Program {
  return parse(source, options);
}

/**
 * Puts a closing `{ late, total }` in parentheses. JavaScript reads it as a block, whose value is
 * `total` alone, and no writer means that.
 */
export function parenthesizeFinalObject(source: string): string {
  try {
    const tokens = [...tokenizer(source, options)];
    let index = tokens.findLastIndex(({ type }) => type !== tokTypes.semi);
    const last = tokens[index];
    if (last?.type !== tokTypes.braceR) return source;
    for (let depth = 1; depth > 0 && index > 0; ) {
      const type = tokens[--index]?.type;
      if (type === tokTypes.braceR) depth++;
      if (type === tokTypes.braceL || type === tokTypes.dollarBraceL) depth--;
    }
    if (tokens[index - 1]?.type === tokTypes._return) return source;
    const before = source.slice(0, tokens[index]?.start);
    const object = `(${source.slice(before.length, last.end)})`;
    // The braces stand alone only if what comes before them is complete without them.
    parseSnippet(before);
    parseSnippet(object);
    return `${before};${object}`;
  } catch {
    return source;
  }
}

/** Whether there is an `await` or a `return` outside every function. */
export function needsFunction(node: AnyNode): boolean {
  if (node.type.includes("Function")) return false;
  if (node.type === "AwaitExpression" || node.type === "ReturnStatement") return true;
  if (node.type === "ForOfStatement" && node.await) return true;
  return childrenOf(node).some(needsFunction);
}

export function childrenOf(node: AnyNode): AnyNode[] {
  return Object.values(node)
    .flat()
    .filter((child) => typeof child?.type === "string");
}

/** The names that a declaration's pattern binds. */
export function boundNames(pattern: Pattern | null): string[] {
  switch (pattern?.type) {
    case "Identifier":
      return [pattern.name];
    case "ArrayPattern":
      return pattern.elements.flatMap(boundNames);
    case "ObjectPattern":
      return pattern.properties.flatMap((property) =>
        boundNames(property.type === "Property" ? property.value : property),
      );
    case "AssignmentPattern":
      return boundNames(pattern.left);
    case "RestElement":
      return boundNames(pattern.argument);
    default:
      return [];
  }
}

/** The expression statements that can be the last to run, and so give a statement its value. */
export function finalExpressions(node: AnyNode | null | undefined): AnyNode[] {
  switch (node?.type) {
    case "ExpressionStatement":
      return [node];
    case "Program":
    case "BlockStatement":
      return finalExpressions(
        node.body.findLast(({ type }) => type !== "EmptyStatement" && type !== "FunctionDeclaration"),
      );
    case "IfStatement":
      return [node.consequent, node.alternate].flatMap(finalExpressions);
    case "TryStatement":
      return [node.block, node.handler?.body].flatMap(finalExpressions);
    default:
      return [];
  }
}
