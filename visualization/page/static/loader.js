// A widget is one script, so the modules arrive as text in `sources` and are linked here.
const addresses = {};

function link(name) {
  if (!addresses[name]) {
    const code = sources[name].replace(/from "\.\/(.+?)"/g, (_, other) => `from "${link(other)}"`);
    addresses[name] = URL.createObjectURL(new Blob([code], { type: "text/javascript" }));
  }
  return addresses[name];
}

export default (await import(link("main.js"))).default;
