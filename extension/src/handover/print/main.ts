// These become print.css, which is also the style of a downloaded page.
import "../../ui/theme.css";
import "../../ui/code.css";
import "../../ui/notice.css";
import "../../answer/markdown.css";
import "../../answer/marks.css";
import "../../answer/table.css";
import "../../answer/chart-card.css";
import "../../answer/cards.css";
import "../sheet.css";

async function showAndPrint(address: string): Promise<void> {
  if (!address.startsWith(`blob:${location.origin}/`)) throw new Error("The page is not this extension's.");
  const page = new DOMParser().parseFromString(await (await fetch(address)).text(), "text/html");
  document.title = page.title;
  document.body.replaceChildren(...page.body.childNodes);
  await Promise.allSettled([...document.images].map((image) => image.decode()));
  print();
}

showAndPrint(new URLSearchParams(location.search).get("page") ?? "").catch(() => {
  document.body.textContent = "This copy is no longer in memory. Press Print again.";
});
