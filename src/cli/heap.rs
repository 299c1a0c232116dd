//! Puts the command's heap on huge pages.
//!
//! A small file takes milliseconds, and a tenth of that would go to faulting in 4 KiB pages. A large
//! one is spared misses of the address cache. glibc offers this only through an environment variable.

const HUGE_PAGE: usize = 2 << 20;

/// Only the pages that are touched cost memory.
const RESERVED: usize = 1 << 30;

/// Where the system refuses any step, the heap stays as it is.
pub fn use_huge_pages() {
    // SAFETY: The advice is for pages inside a block that is ours, and changes none of its bytes.
    unsafe {
        libc::mallopt(libc::M_MMAP_MAX, 0);
        libc::mallopt(libc::M_TRIM_THRESHOLD, -1);
        let block = libc::malloc(RESERVED);
        if block.is_null() {
            return;
        }
        let before_first = block.align_offset(HUGE_PAGE);
        libc::madvise(block.add(before_first), RESERVED - HUGE_PAGE, libc::MADV_HUGEPAGE);
        // The rest goes back to `malloc`, which hands it out from its start.
        std::hint::black_box(libc::realloc(block, before_first));
    }
}
