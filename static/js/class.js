import { follow } from "./live.js";

const progress = document.querySelector("[data-socket]");
follow(progress, () => progress.dispatchEvent(new Event("progressed")));
