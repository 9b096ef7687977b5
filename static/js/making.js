import { follow } from "./live.js";

const status = document.getElementById("status");
const lines = document.getElementById("lines");

const handlers = {
  // A song that was cut off starts again from its first line.
  started: () => lines.replaceChildren(),
  status: ({ message }) => (status.textContent = message),
  line({ index, count, text }) {
    lines.appendChild(document.createElement("li")).textContent = text;
    status.textContent = `Written ${index + 1} of ${count} lines`;
  },
  ended: () => location.reload(),
};

follow(document.querySelector("[data-socket]"), (event) => handlers[event.kind](event));
