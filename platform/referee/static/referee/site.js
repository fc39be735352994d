// Behaviour that markup asks for with data attributes. Large libraries load only where used.
import { loadScript, loadStyle } from "./load.js";

async function typeset(root) {
  const formulas = root.querySelectorAll(".math:not(:has(.katex))");
  if (!formulas.length) return;
  loadStyle("katex/katex.min.css");
  await loadScript("katex/katex.min.js");
  for (const node of formulas) {
    if (node.querySelector(".katex")) continue;
    katex.render(node.textContent, node, { displayMode: node.tagName === "DIV", throwOnError: false });
  }
}

export async function enhance(root) {
  typeset(root);
  // The content security policy forbids style attributes, so positions come as percentages.
  for (const node of root.querySelectorAll("[data-left]")) node.style.left = `${node.dataset.left}%`;
  for (const node of root.querySelectorAll("[data-width]")) node.style.width = `${node.dataset.width}%`;
  for (const canvas of root.querySelectorAll("canvas[data-chart]")) (await import("./charts.js")).draw(canvas);
}

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-copy]");
  if (!button) return;
  const source = button.parentElement.querySelector("code");
  getSelection().selectAllChildren(source);
  // The clipboard needs HTTPS or localhost; elsewhere the text is left selected.
  if (!navigator.clipboard) return;
  await navigator.clipboard.writeText(source.textContent);
  const label = button.textContent;
  button.textContent = document.body.dataset.copied;
  setTimeout(() => (button.textContent = label), 1500);
});

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-submit-on-change]")) target.form.requestSubmit();
  if (target.matches("[data-check-all]")) {
    for (const box of document.getElementsByName(target.dataset.checkAll)) box.checked = target.checked;
  }
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.method !== "post") return;
  const question = event.submitter?.dataset.confirm ?? form.dataset.confirm;
  // A double click must not send the form twice.
  const repeated = Date.now() - (form.sentAt ?? 0) < 1000;
  if (repeated || (question && !confirm(question))) event.preventDefault();
  else form.sentAt = Date.now();
});

document.addEventListener("htmx:afterSettle", () => enhance(document));
enhance(document);
