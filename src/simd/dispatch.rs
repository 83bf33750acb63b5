//! Runs a kernel on the fastest back end that the CPU has.

use super::{Kernel, Lanes, Quad};
#[cfg(test)]
use super::{scalar, tests};

either! {
    if (all(target_arch = "x86_64", target_feature = "sse2", not(target_env = "sgx"), not(kinetree_no_avx2))) {
        use super::avx2::try_run as try_run_avx2;
    } else {
        #[inline(always)]
        fn try_run_avx2<K: Kernel>(kernel: K) -> Result<K::Output, K> {
            Err(kernel)
        }
    }
}

/// Runs `kernel` on the fastest back end that this CPU has.
#[inline]
pub(crate) fn run<K: Kernel>(kernel: K) -> K::Output {
    #[cfg(test)]
    match tests::FORCED.get() {
        Some(tests::BackEnd::Scalar) => return kernel.run::<scalar::Scalar>(),
        Some(tests::BackEnd::Quad) => return kernel.run::<Quad>(),
        None => {}
    }
    try_run_avx2(kernel).unwrap_or_else(Kernel::run::<Quad>)
}

/// Runs a plain loop compiled for the fastest back end, so that the compiler may vectorise it.
#[inline]
pub(crate) fn vectorized<T>(work: impl FnOnce() -> T) -> T {
    struct Plain<F>(F);

    impl<T, F: FnOnce() -> T> Kernel for Plain<F> {
        type Output = T;

        #[inline(always)]
        fn run<L: Lanes>(self) -> T {
            self.0()
        }
    }

    run(Plain(work))
}
