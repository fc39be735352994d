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

// <div data-when="metric" data-is="mse mae"> shows only while that field has one of those values.
function showRelevant() {
  for (const node of document.querySelectorAll("[data-when]")) {
    const { value } = node.closest("form").elements[node.dataset.when];
    node.hidden = !node.dataset.is.split(" ").includes(value) && !node.querySelector(".is-invalid");
  }
}

export async function enhance(root) {
  typeset(root);
  showRelevant();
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
  showRelevant();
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
  const repeated = form.ariaBusy || Date.now() - (form.sentAt ?? 0) < 1000;
  if (repeated || (question && !confirm(question))) return event.preventDefault();
  form.sentAt = Date.now();
  if (form.matches("[data-slow]")) form.ariaBusy = "true";
});

// The back button can restore a form as it was when it was sent.
addEventListener("pageshow", () => {
  for (const form of document.querySelectorAll("[data-slow]")) form.ariaBusy = null;
});

document.addEventListener("htmx:afterSettle", () => enhance(document));
enhance(document);
