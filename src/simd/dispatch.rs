//! Runs a kernel on the fastest back end that the CPU has.

use super::{Kernel, Lanes, Quad};
#[cfg(test)]
use super::{scalar, tests};

either! {
    if (all(target_arch = "x86_64", target_feature = "sse2", not(target_env = "sgx"), not(kinetree_no_avx2))) {
        #[inline(always)]
        fn run_widest<K: Kernel>(kernel: K) -> K::Output {
            /// Not inline, or every caller would set up its stack frame.
            #[inline(never)]
            fn narrow<K: Kernel>(kernel: K) -> K::Output {
                kernel.run::<Quad>()
            }

            super::avx2::try_run(kernel).unwrap_or_else(narrow)
        }
    } else {
        #[inline]
        fn run_widest<K: Kernel>(kernel: K) -> K::Output {
            kernel.run::<Quad>()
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
    run_widest(kernel)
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
