// A websocket that comes back by itself, after a restart of the server or a phone's sleep.

const HEARTBEAT_MS = 4000;

export class Line {
  // `greeting()` opens each connection. `listener` has view(view), dismissed(reply) and down().
  constructor(path, greeting, listener) {
    Object.assign(this, { path, greeting, listener });
    const check = () => document.hidden || this.beat();
    setInterval(() => this.beat(), HEARTBEAT_MS);
    document.addEventListener("visibilitychange", check);
    addEventListener("online", check);
  }

  open() {
    this.close();
    const address = new URL(this.path, location.href);
    address.protocol = address.protocol.replace("http", "ws");
    const socket = (this.socket = new WebSocket(address));
    // A crowded Wi-Fi can take longer to connect than to answer.
    this.answerBy = Date.now() + 2 * HEARTBEAT_MS;
    socket.onopen = () => this.send(this.greeting());
    socket.onclose = () => this.lose();
    socket.onmessage = ({ data }) => {
      const reply = JSON.parse(data);
      this.answerBy = Infinity;
      if (!reply.dismissed) return this.listener.view(reply);
      this.close();
      this.listener.dismissed(reply);
    };
  }

  close() {
    clearTimeout(this.retry);
    if (!this.socket) return;
    this.socket.onopen = this.socket.onclose = this.socket.onmessage = null;
    this.socket.close();
    this.socket = null;
  }

  send(message) {
    const isOpen = this.socket?.readyState === WebSocket.OPEN;
    if (isOpen) this.socket.send(JSON.stringify(message));
    return isOpen;
  }

  // A connection that died in a pocket still looks open.
  beat() {
    if (!this.socket) return;
    if (Date.now() > this.answerBy) this.lose();
    else if (this.send({ do: "ping" })) {
      this.answerBy = Math.min(this.answerBy, Date.now() + 0.9 * HEARTBEAT_MS);
    }
  }

  lose() {
    this.close();
    this.listener.down();
    this.retry = setTimeout(() => this.open(), 300 + 1200 * Math.random());
  }
}
