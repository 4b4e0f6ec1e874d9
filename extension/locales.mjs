// Writes down what Chromium's Intl says of each locale that an environment may have. The connector
// has no Intl, and words periods and the answers of `reckon ask` from this. Run: node locales.mjs [CHROMIUM]
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { build } from "esbuild";

// None is written from right to left, since no page is.
const names =
  `bg-BG ca-ES cs-CZ da-DK de-AT de-CH de-DE el-GR en-AU en-CA en-GB en-HK en-IE en-IN en-KE en-NG en-NZ
  en-PH en-SG en-US en-ZA es-AR es-CL es-CO es-ES es-MX es-PE es-US et-EE fi-FI fr-BE fr-CA fr-CH fr-CI fr-FR fr-SN
  hi-IN hr-HR hu-HU id-ID it-CH it-IT ja-JP ko-KR lt-LT lv-LV ms-MY nb-NO nl-BE nl-NL pl-PL pt-BR pt-PT ro-RO ru-RU
  sk-SK sl-SI sr-RS sv-SE th-TH tr-TR uk-UA vi-VN zh-CN zh-HK zh-TW`.split(/\s+/);

function describe(names) {
  const { localeOf, moneyOf } = globalThis.values;
  const codes = Intl.supportedValuesOf("currency");
  const places = codes.map((code) => [code, moneyOf(code).places]).filter(([, count]) => count !== 2);
  const locales = names.map((name) => {
    // A currency with no sign of its own is written as this code is, which no currency has.
    const usual = moneyOf("ZZZ", name).style;
    const own = codes
      .map((code) => [code, moneyOf(code, name).style])
      .filter(([code, style]) => style.join() !== usual.join().replaceAll("ZZZ", code));
    return [name, { ...localeOf(name), money: Object.fromEntries([["ZZZ", usual], ...own]) }];
  });
  const lines = locales.map(([name, locale]) => `"${name}": ${JSON.stringify(locale)}`);
  return `{"places": ${JSON.stringify(Object.fromEntries(places))},\n"locales": {\n${lines.join(",\n")}\n}}\n`;
}

const entryPoints = [join(import.meta.dirname, "src/values/locale.ts")];
const { outputFiles } = await build({ entryPoints, bundle: true, write: false, globalName: "values" });
const browser = await chromium.launch({ executablePath: process.argv[2] });
const page = await browser.newPage();
await page.addScriptTag({ content: outputFiles[0].text });
const table = await page.evaluate(describe, names);
await browser.close();
await writeFile(join(import.meta.dirname, "../connector/internal/locale/locales.gen.json"), table);
