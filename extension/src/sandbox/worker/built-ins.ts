// A snippet shares Array.prototype, JSON and the rest with the harness, and may change them. Freezing them
// would break ordinary code such as `counts.constructor = 1`, so its changes are undone when it ends.
// The undoing runs while they are still changed, and so uses only these functions and plain loops.
const { defineProperty, deleteProperty, getOwnPropertyDescriptor, getPrototypeOf, ownKeys, setPrototypeOf } =
  Reflect;
const { is } = Object;

interface Saved {
  object: object;
  prototype: object | null;
  keys: PropertyKey[];
  properties: Record<PropertyKey, PropertyDescriptor>;
}

/**
 * Records every object that can be reached from `roots`. The function that it returns puts them back
 * as they were, and says whether it could.
 */
export function saveBuiltIns(roots: unknown[]): () => boolean {
  // Object.prototype is mended first, because property descriptors inherit from it.
  const found = new Set<unknown>([Object.prototype, ...roots, ...unnamedBuiltIns()]);
  const saved: Saved[] = [];
  for (const object of found) {
    if (!isObject(object) || object === globalThis) continue;
    const entry: Saved = {
      object,
      prototype: getPrototypeOf(object),
      keys: ownKeys(object),
      properties: Object.create(null),
    };
    for (const key of entry.keys) {
      const property: PropertyDescriptor = Object.setPrototypeOf(getOwnPropertyDescriptor(object, key), null);
      entry.properties[key] = property;
      // Methods are left out: the harness calls them and never reads their properties.
      if (typeof property.value !== "function" || property.value.prototype) found.add(property.value);
    }
    found.add(entry.prototype);
    saved.push(entry);
  }
  return () => {
    for (let i = 0; i < saved.length; i++) if (!restore(saved[i] as Saved)) return false;
    return true;
  };
}

function restore({ object, prototype, keys, properties }: Saved): boolean {
  if (getPrototypeOf(object) !== prototype && !setPrototypeOf(object, prototype)) return false;
  const present = ownKeys(object);
  for (let i = 0; i < present.length; i++) {
    const key = present[i] as PropertyKey;
    if (!(key in properties) && !deleteProperty(object, key)) return false;
  }
  for (let i = 0; i < keys.length; i++) {
    const key = keys[i] as PropertyKey;
    const was = properties[key] as PropertyDescriptor;
    const now = getOwnPropertyDescriptor(object, key);
    const same =
      now &&
      is(now.value, was.value) &&
      now.get === was.get &&
      now.set === was.set &&
      now.writable === was.writable;
    if (!same && !defineProperty(object, key, was)) return false;
  }
  return true;
}

/** Prototypes that no global leads to, and that every `for…of` depends on. */
function unnamedBuiltIns(): unknown[] {
  const iterators = [[], "", new Map(), new Set(), "".matchAll(/./g)].map((of) => of[Symbol.iterator]());
  return [...iterators, function* () {}, async () => {}].map((sample) => getPrototypeOf(sample));
}

function isObject(value: unknown): value is object {
  return Object(value) === value;
}
