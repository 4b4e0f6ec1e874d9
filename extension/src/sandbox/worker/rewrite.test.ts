import { createContext, runInContext } from "node:vm";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { snippetError } from "./errors";
import { rewrite } from "./rewrite";

/** Runs snippets in one global scope, as the worker does. */
function scope() {
  const evaluate = runInContext("eval", createContext({ Error }));
  return async (code) => {
    const { declarations, body } = rewrite(code);
    evaluate(`${declarations}\n//# sourceURL=snippet1`);
    return structuredClone(await evaluate(`${body}\n//# sourceURL=snippet1`));
  };
}

describe.each([
  ["plainly", ""],
  ["after an await", "await 0;"],
])("run %s", (_, prefix) => {
  test.each([
    ["const a = 1", "a", 1],
    ["let a = 1, b = a + 1", "[a, b]", [1, 2]],
    ["const{a,b:[c=3],...d}={a:1,b:[],e:2}", "[a, c, d]", [1, 3, { e: 2 }]],
    ["let a = 1", "let a; a", undefined],
    ["var a = 1", "var a; a", 1],
    ["const a = 1", "const a = a + 1; a", 2],
    ["const a = (1, 2)", "a", 2],
    ["const f = () => {}\nconst g = () => 2", "[f.name, g()]", ["f", 2]],
    ["class A { static n = 1 }", "class B extends A {}\n[B.n, B.name]", [1, "B"]],
    ["const n = f(); function f() { return 7 }", "[n, f()]", [7, 7]],
    ["function g() { return 1 } function f() { return g() }", "const g = () => 2; f()", 2],
    ["'use strict'; const a = 1", "a", 1],
    ["{ const inner = 1 } for (const i of [1]) {}", "[typeof inner, typeof i]", ["undefined", "undefined"]],
    ["if (false) 1\nconst a = 2 // note", "a", 2],
  ])("%s, then %s", async (first, second, value) => {
    const run = scope();
    await run(prefix + first);
    expect(await run(prefix + second)).toEqual(value);
  });

  test.each([
    ["const a = 1", undefined],
    ["1; 2 // note", 2],
    ["if (1 > 2) { 'a' } else { 'b' }", "b"],
    ["try { missing } catch { 'caught' }", "caught"],
    ["f(); function f() { return 3 }", 3],
    ["const a = 1, b = 2; { a, b }", { a: 1, b: 2 }],
    [`const a = 1\n{ a: \`}\${a}\`, b: { a } }; // note`, { a: "}1", b: { a: 1 } }],
    ["const a = 1; if (a) { a }", 1],
    ["const a = 1; return { a }", { a: 1 }],
    ["if (true) return 1; 2", 1],
  ])("%s has its value", async (code, value) => {
    expect(await scope()(prefix + code)).toEqual(value);
  });

  test("a declaration that throws leaves its name usable", async () => {
    const run = scope();
    await expect(run(`${prefix}const tally = missing.length`)).rejects.toThrow("missing is not defined");
    expect(await run(`${prefix}const tally = 4; tally`)).toBe(4);
    expect(await run(`${prefix}const tally = 5; tally`)).toBe(5);
  });

  const declaration = fc.constantFrom(
    (name, value) => `const ${name} = ${value}`,
    (name, value) => `let [${name}] =\n[${value}]`,
    (name, value) => `var { x: ${name} = ${value} } = {}`,
    (name, value) => `function f_${name}() {\n return ${value}\n}\nconst ${name} = f_${name}()`,
    (name, value) => `class C_${name} {\n static v = ${value} }let ${name} = C_${name}.v`,
  );
  const program = fc
    .array(fc.tuple(declaration, fc.constantFrom(";", "\n", ";\r\n", " // const x\n", "; /* }\n */ ")), {
      maxLength: 8,
    })
    .map((parts) => ({
      code: parts
        .map(([write, end], i) => write(`v${i}`, i > 0 ? `v${i - 1} * 2 + ${i}` : "1") + end)
        .join(""),
      names: `[${parts.map((_, i) => `v${i}`)}]`,
    }));

  test("any declarations mean what they do in a script", () =>
    fc.assert(
      fc.asyncProperty(program, async ({ code, names }) => {
        const run = scope();
        await run(prefix + code);
        await run(prefix + code);
        expect(await run(names)).toEqual(structuredClone(runInContext(`${code};${names}`, createContext())));
      }),
      { seed: 1 },
    ));

  test("an error keeps its line", () =>
    fc.assert(
      fc.asyncProperty(
        program,
        fc.constantFrom("throw new Error()", "t(); function t() { throw new Error() }"),
        async ({ code }, thrower) => {
          const thrown = await scope()(prefix + code + thrower).catch((error) => error);
          expect(snippetError(thrown, "snippet1").line).toBe(code.split("\n").length);
        },
      ),
      { seed: 2 },
    ));
});

test("a syntax error has its line", async () => {
  const thrown = await scope()("const a = 1;\nconst = 2").catch((error) => error);
  expect(snippetError(thrown, "snippet1")).toMatchObject({ name: "SyntaxError", line: 2 });
});
