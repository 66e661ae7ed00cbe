// The forms in which an answer is typed or confirmed.

export function openForm({ action, text, reason, kind }) {
  const form = document.querySelector(`form[data-action="${action}"]`);
  form.reset();
  form.hidden = false;
  form.querySelector(".problem").textContent = "";
  form.elements.reason.value = reason ?? "";
  if (kind) form.elements.kind.value = kind;
  if (form.elements.change) startChange(form, text);
  else form.elements.reason.focus();
}

export function startChange(form, text) {
  const { change, text: input } = form.elements;
  input.value = text ?? change.selectedOptions[0].dataset.now;
  input.readOnly = change.value === "break";
  input.focus();
  input.select();
}

export function stepChange(form, step) {
  const { change } = form.elements;
  change.selectedIndex = (change.selectedIndex + step + change.length) % change.length;
  startChange(form);
}
