// What the review desk asks of the server. Each request carries the page's selection.

const base = document.querySelector("#desk").dataset.base;
const deskId = (sessionStorage.desk ??= Math.random().toString(36).slice(2));

class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export async function post(path, body) {
  const response = await fetch(address(path), {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  }).catch(() => {
    throw new Refusal(0, "Statmill does not answer. Is statmill ui still running?");
  });
  const isJson = response.headers.get("Content-Type") === "application/json";
  const result = isJson ? await response.json() : { message: await response.text() };
  if (!response.ok) throw new Refusal(response.status, result.message);
  return result;
}

export function address(path) {
  return `${location.origin}${base}/${path}${location.search}`;
}

export async function fetchItem(wanted) {
  const { key, html } = await post("item", { desk: deskId, ...wanted });
  const holder = document.createElement("div");
  holder.innerHTML = html;
  return { key, element: holder.firstElementChild, pictured: picturesOf(holder) };
}

export function picturesOf(element) {
  return Promise.allSettled([...element.querySelectorAll("img")].map((img) => img.decode()));
}
