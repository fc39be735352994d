// Paints a PDF's pages with PDF.js. Its scripts, forms and links are never loaded.
import { getDocument, GlobalWorkerOptions } from "./pdfjs/pdf.min.mjs";

const MOST_PAGES = 300;
const MOST_PIXELS = 4000;
GlobalWorkerOptions.workerSrc = new URL("./pdfjs/pdf.worker.min.mjs", import.meta.url).href;

async function paint(page, canvas, scale) {
  await page.render({ canvas, viewport: page.getViewport({ scale }) }).promise;
  // Inside the canvas, the text is there for screen readers.
  const { items } = await page.getTextContent();
  canvas.textContent = items.map(({ str, hasEOL }) => str + (hasEOL ? "\n" : "")).join("");
}

export async function show(holder) {
  const status = holder.querySelector("[role=status]");
  const fail = () => {
    status.textContent = holder.dataset.failed;
    holder.append(status);
  };
  try {
    const options = { url: holder.dataset.pdf, isEvalSupported: false, enableXfa: false, useWasm: false };
    const pdf = await getDocument(options).promise;
    status.remove();
    for (let number = 1; number <= Math.min(pdf.numPages, MOST_PAGES); number++) {
      const page = await pdf.getPage(number);
      const { width, height } = page.getViewport({ scale: 1 });
      const sharp = (holder.clientWidth * Math.max(devicePixelRatio, 1.5)) / width;
      const scale = Math.min(sharp, MOST_PIXELS / Math.max(width, height));
      const canvas = Object.assign(document.createElement("canvas"), { width: width * scale, height: height * scale });
      holder.append(canvas);
      const watcher = new IntersectionObserver(
        (entries) => {
          if (!entries.some(({ isIntersecting }) => isIntersecting)) return;
          watcher.disconnect();
          paint(page, canvas, scale).catch(fail);
        },
        { rootMargin: "200% 0px" },
      );
      watcher.observe(canvas);
    }
    if (pdf.numPages > MOST_PAGES) fail();
  } catch {
    fail();
  }
}
