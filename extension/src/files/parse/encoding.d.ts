// The types of @exodus/bytes would bring all of Node's into the pages, so tsconfig.json points here.
export function legacyHookDecode(bytes: Uint8Array, fallbackEncoding: string): string;
