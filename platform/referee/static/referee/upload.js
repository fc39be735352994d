// Sends the submit form in place, with progress. A failure keeps the chosen file for another try.
import { enhance } from "./site.js";

const form = document.getElementById("upload");
const result = document.getElementById("result");
const zone = form.querySelector(".dropzone");
const label = zone.querySelector("strong");
const prompt = label.textContent;
const bar = form.querySelector("progress");
const { file: input, request_key: key } = form.elements;

function showChoice() {
  label.textContent = input.files[0]?.name ?? prompt;
  zone.classList.toggle("ready", input.files.length > 0);
  // One key for each choice of file, so that sending it again never uses a second attempt.
  key.value = crypto.getRandomValues(new Uint32Array(4)).join("-");
}

function complain(name, text) {
  result.replaceChildren(document.getElementById(name).content.cloneNode(true));
  if (text) result.firstElementChild.textContent = text;
}

function answered(request) {
  const outcome = request.getResponseHeader("X-Upload");
  if (outcome) {
    htmx.swap(result, request.responseText, { swapStyle: "innerHTML" });
    enhance(result);
    if (outcome === "accepted") form.reset(), showChoice();
  } else if (request.responseURL !== form.action) {
    complain("lapsed");
  } else {
    const page = new DOMParser().parseFromString(request.responseText, "text/html");
    complain("interrupted", page.querySelector("main p")?.textContent);
  }
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (form.ariaBusy) return;
  if (input.files[0].size > form.dataset.limit) return complain("too-large");
  const data = new FormData(form);
  // Signing in again, in another tab, renews the cookie but not this page.
  const token = document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1];
  if (token) data.set("csrfmiddlewaretoken", token);
  const request = new XMLHttpRequest();
  request.upload.onprogress = ({ loaded, total }) => (bar.value = loaded / total);
  request.onload = () => answered(request);
  request.onerror = () => complain("interrupted");
  request.onloadend = () => {
    form.ariaBusy = null;
    bar.hidden = true;
    result.scrollIntoView({ block: "nearest" });
  };
  form.ariaBusy = "true";
  Object.assign(bar, { hidden: false, value: 0 });
  result.replaceChildren();
  request.open("POST", form.action);
  request.setRequestHeader("HX-Request", "true");
  request.send(data);
});

input.addEventListener("change", showChoice);
showChoice();
