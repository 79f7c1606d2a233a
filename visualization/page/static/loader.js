// A widget is one script, so the modules arrive as text in `sources` and are linked here.
const addresses = {};

function link(name) {
  if (!addresses[name]) {
    const resolve = (path) => new URL(path, `file:///${name}`).pathname.slice(1);
    const code = sources[name].replace(/from "(\..+?)"/g, (_, to) => `from "${link(resolve(to))}"`);
    addresses[name] = URL.createObjectURL(new Blob([code], { type: "text/javascript" }));
  }
  return addresses[name];
}

const page = (await import(link("main.js"))).default;
export default page;
