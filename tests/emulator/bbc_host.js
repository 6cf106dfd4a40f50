// A headless BBC Micro (jsbeeb) behind the line protocol that README.md describes.
// Usage: node bbc_host.js MODEL IMAGE

import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

import { discFor } from "jsbeeb/src/fdc.js";
import { findModel } from "jsbeeb/src/models.js";
import { loadTapeFromData } from "jsbeeb/src/tapes.js";
import { BBC, setNodeBasePath } from "jsbeeb/src/utils.js";
import { Video } from "jsbeeb/src/video.js";
import { TestMachine } from "jsbeeb/tests/test-machine.js";

const MODELS = {
    b: { name: "B-DFS1.2", tube: false },
    master: { name: "Master", tube: false },
    tube: { name: "B-DFS1.2", tube: true },
};
const CYCLES_PER_FRAME = 40000;
const RASTER = { width: 1024, height: 625 };
// Where a standard 640 x 256 display lies in jsbeeb's raster, which doubles every line.
const DISPLAY = { left: 200, top: 64, width: 640, height: 256 };

// jsbeeb reports its progress on the console, and standard output belongs to the protocol.
console.log = () => {};

const [modelName, imagePath] = process.argv.slice(2);
const model = MODELS[modelName];
const raster = new Uint32Array(RASTER.width * RASTER.height);
const lastFrame = new Uint8Array(raster.byteLength);
const video = new Video(findModel(model.name).isMaster, raster, () =>
    lastFrame.set(new Uint8Array(raster.buffer)),
);
const machine = new TestMachine(model.name, { video, tube: model.tube });
const cpu = machine.processor;

async function insert(path) {
    const data = new Uint8Array(readFileSync(path));
    if (path.toLowerCase().endsWith(".uef")) cpu.acia.setTape(await loadTapeFromData(path, data));
    else cpu.fdc.loadDisc(0, discFor(cpu.fdc, path, data));
}

// Returns false if a breakpoint ended the run early.
function run(frames) {
    // jsbeeb would add the cycles left over from a breakpoint to this run.
    cpu.targetCycles = cpu.currentCycles;
    for (let frame = 0; frame < frames; frame++) if (!cpu.execute(CYCLES_PER_FRAME)) return false;
    return true;
}

function hex(length, byteAt) {
    return Buffer.from(Uint8Array.from({ length }, (_, i) => byteAt(i))).toString("hex");
}

const commands = {
    run(frames) {
        run(+frames);
    },
    until(address, frames) {
        const breakpoint = cpu.debugInstruction.add((pc) => pc === +address);
        const reached = !run(+frames);
        breakpoint.remove();
        return +reached;
    },
    key(name, down) {
        const key = BBC[name] ?? BBC[`K${name}`];
        if (!key) throw new Error(`no key is called ${name}`);
        if (+down) cpu.sysvia.keyDownRaw(key);
        else cpu.sysvia.keyUpRaw(key);
    },
    async type(text) {
        await machine.type(Buffer.from(text, "hex").toString("latin1"));
    },
    text() {
        return Buffer.from(machine.drainText({ raw: true }), "latin1").toString("hex");
    },
    read: (address, length) => hex(+length, (i) => cpu.peekmem(+address + i)),
    parasite: (address, length) => hex(+length, (i) => cpu.tube.memory[+address + i]),
    write(address, bytes) {
        Buffer.from(bytes, "hex").forEach((byte, i) => cpu.writemem(+address + i, byte));
    },
    screen() {
        const { left, top, width, height } = DISPLAY;
        const pixels = hex(width * height * 3, (i) => {
            const pixel = Math.floor(i / 3);
            const row = top + 2 * Math.floor(pixel / width);
            return lastFrame[(row * RASTER.width + left + (pixel % width)) * 4 + (i % 3)];
        });
        return `${width} ${height} ${pixels}`;
    },
};

setNodeBasePath(fileURLToPath(new URL("node_modules/jsbeeb", import.meta.url)));
await machine.initialise();
machine.startCapture();
await insert(imagePath);

for await (const line of createInterface({ input: process.stdin })) {
    const [name, ...operands] = line.split(" ");
    try {
        process.stdout.write(`ok ${(await commands[name](...operands)) ?? ""}\n`);
    } catch (error) {
        process.stdout.write(`error ${error.message}\n`);
    }
}
