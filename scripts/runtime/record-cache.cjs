// Preloaded while the build exercises the program: saves the code that V8 compiled.
const { writeFileSync } = require('node:fs');
const path = require('node:path');
const v8 = require('node:v8');

const dist = path.join(__dirname, '../../dist');
const { compiled, cacheFileOf } = require(path.join(dist, 'loader.js'));

function save() {
  for (const { chunk, cacheFile, script } of compiled) {
    // V8 stamps a cache with the flags of this moment, which must be those that the chunk was loaded under.
    if (cacheFile === cacheFileOf(chunk)) writeFileSync(path.join(dist, cacheFile), script.createCachedData());
  }
}

const { setFlagsFromString } = v8;
v8.setFlagsFromString = (flags) => {
  save();
  setFlagsFromString(flags);
};
process.on('exit', save);
