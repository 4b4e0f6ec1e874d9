import type { Signal } from "@preact/signals";
import type { Connector } from "../../connector/client";
import type { Recipe } from "../../connector/protocol.gen";
import type { Catalogs } from "./page-filters";
import type { Editing } from "./recipe-state";
import type { Preview } from "./usePreview";

/** What the parts of the editor share. */
export interface Desk {
  connector: Connector;
  editing: Editing;
  /** What would be saved. */
  recipe: Recipe;
  /** Whether it comes from an answer, and is held to that answer's figures. */
  isDraft: boolean;
  catalogs: Catalogs;
  preview: Preview;
  /** Whose fields are open: an item's key, or "settings". */
  sheet: Signal<string | undefined>;
  update(editing: Editing, checkNow?: boolean): void;
}
