/**
 * What is left of the worker's global: the language, less whatever can run code after a snippet has
 * ended (Atomics, FinalizationRegistry, WebAssembly). Anything that a newer Chrome adds goes too.
 */
const language = `
  globalThis undefined NaN Infinity eval isFinite isNaN parseFloat parseInt
  decodeURI decodeURIComponent encodeURI encodeURIComponent
  Object Function Array String Number Boolean BigInt Symbol Date RegExp Promise Proxy Iterator
  Map Set WeakMap WeakSet WeakRef JSON Math Reflect Intl Temporal
  Error AggregateError EvalError RangeError ReferenceError SyntaxError TypeError URIError
  ArrayBuffer DataView Int8Array Uint8Array Uint8ClampedArray Int16Array Uint16Array Int32Array Uint32Array
  Float16Array Float32Array Float64Array BigInt64Array BigUint64Array`.split(/\s+/);

/** Strips the global and adds to it. Returns the names that are left, none of which can be reassigned. */
export function stripGlobal(additions: Record<string, unknown>): Set<string> {
  // fetch, importScripts and the timers are on the global's prototypes.
  for (let level = globalThis; level !== Object.prototype; level = Object.getPrototypeOf(level)) {
    for (const key of Reflect.ownKeys(level)) {
      if (!language.includes(String(key))) Reflect.deleteProperty(level, key);
    }
  }
  Object.assign(globalThis, additions);
  const names = Object.getOwnPropertyNames(globalThis);
  for (const name of names) {
    const isGetter = Object.getOwnPropertyDescriptor(globalThis, name)?.get;
    const fixed = { configurable: false, enumerable: false };
    Object.defineProperty(globalThis, name, isGetter ? fixed : { ...fixed, writable: false });
  }
  return new Set(names);
}
