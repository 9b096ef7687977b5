const form = document.getElementById("new-song");
const { tune_file: file, level, language } = form.elements;

// The tune is either picked or uploaded, and the form shows which.
file.addEventListener("change", () => {
  const [chosen] = file.files;
  const limit = file.dataset.maxBytes;
  file.setCustomValidity(
    chosen?.size > limit ? `This file is larger than the limit of ${limit / 1e6} MB.` : "",
  );
  file.reportValidity();
  if (chosen) form.elements.tune.forEach((tune) => (tune.checked = false));
});
form.elements.tune.forEach((tune) =>
  tune.addEventListener("change", () => {
    file.value = "";
    file.setCustomValidity("");
  }),
);

function offerLevels() {
  const name = form.querySelector("[name=language]:checked").labels[0].textContent.trim();
  for (const group of level.querySelectorAll("optgroup")) {
    group.hidden = group.disabled = group.label !== name;
  }
  if (level.selectedOptions[0].parentElement.disabled) level.value = "";
}
language.forEach((choice) => choice.addEventListener("change", offerLevels));
offerLevels();
