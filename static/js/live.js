const RETRY_MS = 1500;

/** Calls `onEvent` once for each of an element's events, in order, across dropped connections. */
export function follow(element, onEvent) {
  let after = element.dataset.after;
  const scheme = location.protocol === "https:" ? "wss" : "ws";

  function connect() {
    const socket = new WebSocket(`${scheme}://${location.host}${element.dataset.socket}${after}/`);
    socket.onmessage = ({ data }) => {
      const event = JSON.parse(data);
      after = event.number;
      onEvent(event);
    };
    socket.onclose = () => setTimeout(connect, RETRY_MS);
  }
  connect();
}
