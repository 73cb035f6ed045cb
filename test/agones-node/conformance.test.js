// Runs Agones' own Node SDK against "sidecar --local", through the calls of Agones' conformance suite.
const assert = require("node:assert/strict");
const { execFileSync, spawn } = require("node:child_process");
const { EventEmitter, on, once } = require("node:events");
const net = require("node:net");
const path = require("node:path");
const { after, before, test } = require("node:test");

const AgonesSDK = require("@google-cloud/agones-sdk");

const program = path.join(__dirname, "../../bin/sidecar");
const options = { timeout: 60_000 };
const watch = new EventEmitter();
const events = on(watch, "server");
let sidecar;
let sdk;

async function chooseFreePorts() {
	const listeners = [];
	for (const name of ["AGONES_SDK_GRPC", "AGONES_SDK_HTTP", "CARRIER_SDK_GRPC", "CARRIER_SDK_HTTP"]) {
		const listener = net.createServer().listen(0, "127.0.0.1");
		await once(listener, "listening");
		process.env[`${name}_PORT`] = listener.address().port;
		listeners.push(listener);
	}
	await Promise.all(listeners.map((listener) => once(listener.close(), "close")));
}

async function nextServer() {
	return (await events.next()).value[0];
}

async function nextState() {
	return (await nextServer()).status.state;
}

before(async () => {
	await chooseFreePorts();
	sdk = new AgonesSDK();
	// As upstream, the client is there first.
	const connected = sdk.connect();
	sidecar = spawn(program, ["--local", "--log-level=Error"], { stdio: "inherit" });
	execFileSync(program, ["wait"]);
	await connected;
	sdk.watchGameServer(
		(server) => watch.emit("server", server),
		(error) => watch.emit("error", error),
	);
}, options);

after(() => {
	watch.on("error", () => {});
	sdk.close();
	sidecar.kill();
});

test("a watch starts with the built-in server", options, async () => {
	const { objectMeta, spec, status } = await nextServer();
	assert.deepEqual(
		[objectMeta.name, objectMeta.namespace, objectMeta.uid, objectMeta.resourceVersion, objectMeta.generation],
		["local", "default", "1234", "v1", 1],
	);
	assert.deepEqual(spec.health, { disabled: false, periodSeconds: 3, failureThreshold: 5, initialDelaySeconds: 10 });
	assert.deepEqual([status.state, status.address], ["Ready", "127.0.0.1"]);
	assert.deepEqual(status.portsList, [{ name: "default", port: 7777 }]);
	assert.deepEqual(status.addressesList.at(-1), { type: "PodIP", address: "127.0.0.1" });
	assert.deepEqual(status.countersMap, [["rooms", { count: 1, capacity: 10 }]]);
	assert.deepEqual(status.listsMap, [["players", { capacity: 100, valuesList: ["test0", "test1", "test2"] }]]);
});

test("ready, health, reserve and allocate", options, async () => {
	await sdk.ready();
	sdk.health();
	await sdk.reserve(1);
	assert.equal(await nextState(), "Reserved");
	assert.equal(await nextState(), "Ready");
	await sdk.allocate();
	assert.equal(await nextState(), "Allocated");
	// The client hides the end of its own stream of pings, so this checks one beside it.
	await new Promise((resolve, reject) => sdk.client.health((error) => (error ? reject(error) : resolve())).end());
});

test("labels and annotations", options, async () => {
	const { objectMeta } = await sdk.getGameServer();
	await sdk.setLabel("label", String(objectMeta.creationTimestamp));
	await sdk.setAnnotation("annotation", objectMeta.uid);
	assert.equal(new Map((await nextServer()).objectMeta.labelsMap).get("agones.dev/sdk-label"), String(objectMeta.creationTimestamp));
	assert.equal(new Map((await nextServer()).objectMeta.annotationsMap).get("agones.dev/sdk-annotation"), "1234");
	await assert.rejects(sdk.setLabel("a/b", "c"), { code: 3 });
});

test("players", options, async () => {
	const { alpha } = sdk;
	await alpha.setPlayerCapacity(10);
	assert.equal(await alpha.getPlayerCapacity(), 10);
	assert.equal(await alpha.playerConnect("1234"), true);
	assert.equal(await alpha.isPlayerConnected("1234"), true);
	assert.deepEqual(await alpha.getConnectedPlayers(), ["1234"]);
	assert.deepEqual((await sdk.getGameServer()).status.players, { count: 1, capacity: 10, idsList: ["1234"] });
	assert.equal(await alpha.playerDisconnect("1234"), true);
	assert.equal(await alpha.getPlayerCount(), 0);
});

test("counters", options, async () => {
	const { beta } = sdk;
	assert.equal(await beta.getCounterCount("rooms"), 1);
	await beta.incrementCounter("rooms", 9);
	await assert.rejects(beta.incrementCounter("rooms", 1), { code: 2, details: /out of range/ });
	await beta.decrementCounter("rooms", 10);
	assert.equal(await beta.getCounterCount("rooms"), 0);
	await beta.setCounterCount("rooms", 10);
	assert.equal(await beta.getCounterCapacity("rooms"), 10);
	await beta.setCounterCapacity("rooms", 1);
	assert.equal(await beta.getCounterCount("rooms"), 1);
});

test("lists", options, async () => {
	const { beta } = sdk;
	assert.equal(await beta.listContains("players", "test1"), true);
	assert.equal(await beta.getListLength("players"), 3);
	await beta.appendListValue("players", "test3");
	await beta.deleteListValue("players", "test2");
	assert.deepEqual(await beta.getListValues("players"), ["test0", "test1", "test3"]);
	assert.equal(await beta.getListCapacity("players"), 100);
	await beta.setListCapacity("players", 2);
	assert.equal(await beta.getListCapacity("players"), 2);
	assert.deepEqual(await beta.getListValues("players"), ["test0", "test1"]);
});

test("shutdown", options, async () => {
	await sdk.shutdown();
	while ((await nextState()) !== "Shutdown");
});
