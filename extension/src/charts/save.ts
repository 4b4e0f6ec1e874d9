import { download } from "../ui/download";
import type { ChartModel } from "./chart";

export async function savePng({ title }: ChartModel, dataUrl: string): Promise<void> {
  download(`${title}.png`, await (await fetch(dataUrl)).blob());
}
