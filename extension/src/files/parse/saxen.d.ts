// It publishes no types.
declare module "saxen" {
  export class Parser {
    on(event: "openTag", handle: (name: string, attributes: () => Record<string, string>) => void): void;
    on(event: "closeTag" | "text" | "cdata", handle: (value: string) => void): void;
    /** It throws if the XML is not well formed. */
    parse(xml: string): void;
  }
}
