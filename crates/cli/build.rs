//! Lets the binary find a prebuilt RocksDB without `LD_LIBRARY_PATH`: where a release archive has
//! it, or else where the build did.

fn main() {
    println!("cargo::rerun-if-env-changed=ROCKSDB_LIB_DIR");
    if let Ok(folder) = std::env::var("ROCKSDB_LIB_DIR") {
        println!("cargo::rustc-link-arg=-Wl,-rpath,$ORIGIN/../lib/crosscram");
        println!("cargo::rustc-link-arg=-Wl,-rpath,{folder}");
    }
}
