import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";

/** Types a chart, and opens it full size. */
export async function open(panel, chrome, command: string) {
  await panel.send(`/chart ${command}`);
  const picture = panel.log.getByRole("img", { name: /\bof .* by / }).last();
  const alt = await picture.getAttribute("alt");
  const viewer = await chrome.opens("chart.html", () => picture.click({ position: { x: 4, y: 4 } }));
  await expect(viewer.getByRole("img", { name: alt })).toBeVisible();
  return { picture, alt, viewer };
}

export async function save(page, button: string) {
  const [file] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: button }).last().click(),
  ]);
  return readFileSync(await file.path());
}

/** What a saved SVG holds: its texts, and the outline of each mark with the box that it fills. */
export async function drawing(viewer) {
  return viewer.evaluate(
    (text) => {
      const svg = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
      document.body.append(svg);
      const marks = [...svg.querySelectorAll('[ecmeta_ssr_type="chart"]')].map((mark) => ({
        fill: mark.getAttribute("fill"),
        ...mark.getBoundingClientRect().toJSON(),
      }));
      const outlines = (selector) =>
        [...svg.querySelectorAll(selector)].map((path) => path.getAttribute("d"));
      const found = {
        texts: [...svg.querySelectorAll("text")].map(({ textContent }) => textContent),
        width: svg.getBoundingClientRect().width,
        boxes: Object.fromEntries(
          [...svg.querySelectorAll("text")].map((text) => [
            text.textContent,
            text.getBoundingClientRect().toJSON(),
          ]),
        ),
        marks: marks.filter(({ width, height }) => width > 0 && height > 0),
        lines: outlines('path[fill="none"][stroke-linejoin="bevel"]'),
        areas: outlines('path[fill-opacity="0.24"]'),
      };
      svg.remove();
      return found;
    },
    String(await save(viewer, "Save SVG")),
  );
}

/** How many of a picture's pixels are just that colour. */
export function pixels(picture, colour: string) {
  return picture.evaluate(async (image, colour) => {
    const bitmap = await createImageBitmap(await (await fetch(image.currentSrc)).blob());
    const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext("2d");
    context.drawImage(bitmap, 0, 0);
    const wanted = new Uint32Array(Uint8Array.fromHex(`${colour.slice(1)}ff`).buffer)[0];
    const all = new Uint32Array(context.getImageData(0, 0, bitmap.width, bitmap.height).data.buffer);
    return all.filter((pixel) => pixel === wanted).length;
  }, colour);
}

/** Sizes as multiples of the first. */
export const ratios = (sizes: number[]) => sizes.map((size) => Math.round((10 * size) / sizes[0]) / 10);
export const heights = (marks) => ratios(marks.map(({ height }) => height));

/** Presses just inside the first shape of a colour, from the top, in a chart's picture or canvas. */
export async function pressColour(drawn, colour: string) {
  const position = await drawn.evaluate(async (element, colour) => {
    const bitmap = await createImageBitmap(
      element.currentSrc ? await (await fetch(element.currentSrc)).blob() : element,
    );
    const { width, height } = bitmap;
    const context = new OffscreenCanvas(width, height).getContext("2d");
    context.drawImage(bitmap, 0, 0);
    const wanted = new Uint32Array(Uint8Array.fromHex(`${colour.slice(1)}ff`).buffer)[0];
    const all = new Uint32Array(context.getImageData(0, 0, width, height).data.buffer);
    const scale = width / element.clientWidth;
    // A legend's swatch is smaller than this.
    const size = Math.ceil(12 * scale);
    const at = all.findIndex((_, at) =>
      Array.from({ length: size }).every((_, i) => all[at + i * (width + 1)] === wanted),
    );
    return { x: (at % width) / scale + 6, y: Math.floor(at / width) / scale + 6 };
  }, colour);
  await drawn.click({ position });
}
