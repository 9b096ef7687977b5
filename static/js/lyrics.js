/** Draws the lyrics as they stand at one second of the song. */
export class Lyrics {
  #list;
  #lines;
  #current;

  constructor(list) {
    this.#list = list;
    this.#lines = [...list.children].map((element) => ({
      element,
      syllables: [...element.querySelectorAll(".syllable")].map((span) => ({
        span,
        start: Number(span.dataset.start),
        end: Number(span.dataset.end),
      })),
    }));
  }

  show(time) {
    for (const { span, start, end } of this.#lines.flatMap((line) => line.syllables)) {
      span.classList.toggle("sung", time >= end);
      if (span.classList.toggle("singing", time >= start && time < end)) {
        span.style.setProperty("--filled", `${(100 * (time - start)) / (end - start)}%`);
      }
    }
    const line = this.#lines.find(({ syllables }) => time < syllables.at(-1).end);
    if (line && line.element !== this.#current) this.#centre(line.element);
  }

  #centre(element) {
    this.#current?.classList.remove("current");
    this.#current = element;
    element.classList.add("current");
    this.#list.scrollTop = element.offsetTop - (this.#list.clientHeight - element.offsetHeight) * 0.4;
  }
}
