const RETRY_MS = 3000;
const dialog = document.getElementById("finished");
const saving = document.getElementById("saving");

/** Sends one attempt until the server answers. Its key makes a repeat count once. */
async function save(key) {
  const response = await fetch(`${dialog.dataset.attempts}${key}/`, {
    method: "PUT",
    headers: { "X-CSRFToken": dialog.dataset.csrf },
    redirect: "manual",
    keepalive: true,
  }).catch(() => null);
  if (response?.status === 204) {
    saving.textContent = "Your teacher can see it now.";
  } else if (!response || response.status >= 500) {
    saving.textContent = "Keep this page open. We are still trying to tell your teacher.";
    setTimeout(save, RETRY_MS, key);
  } else {
    saving.textContent = "We could not save it. Please tell your teacher that you finished.";
  }
}

document.getElementById("player").addEventListener("finished", () => {
  saving.textContent = "Telling your teacher…";
  dialog.showModal();
  // randomUUID exists only on HTTPS and localhost, and a classroom server may be neither.
  save(crypto.getRandomValues(new Uint32Array(4)).join("-"));
});
