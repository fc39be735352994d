// The desk's keys, and a guard for marks that are not saved yet.
for (const holder of document.querySelectorAll("[data-pdf]")) import("./pdf.js").then(({ show }) => show(holder));

const marks = document.getElementById("marks");
let unsaved = Boolean(marks && "unsaved" in marks.dataset);

function act(key) {
  if (key === "m") return marks.querySelector("input:not([type=hidden])")?.focus();
  const files = "#files [aria-current] + a";
  if (key === "f") return (document.querySelector(files) ?? document.querySelector("#files a"))?.click();
  document.querySelector(`a[aria-keyshortcuts="${key}"]`)?.click();
}

if (marks) {
  marks.addEventListener("input", () => (unsaved = true));
  marks.addEventListener("submit", () => (unsaved = false));
  addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
  document.addEventListener("keydown", (event) => {
    const { key, target, ctrlKey, metaKey, altKey } = event;
    const typing = target.matches("input, textarea, select");
    if (key === "Enter" && (ctrlKey || metaKey) && marks.elements.next && (marks.contains(target) || !target.closest("a"))) {
      event.preventDefault();
      marks.requestSubmit(marks.elements.next);
    } else if (key === "Escape" && typing) {
      target.blur();
    } else if (/^[jkufm]$/.test(key) && !(typing || ctrlKey || metaKey || altKey)) {
      event.preventDefault();
      act(key);
    }
  });
}
