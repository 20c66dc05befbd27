(** What banditproof's kernel assumes, under the same names, and proved. *)

Require Import Lra Lia ClassicalDescription FunctionalExtensionality PropExtensionality.
From Banditproof Require Import Language Pi Rules.

(** * Real functions *)

Theorem inverse : forall x, ~ x = 0 -> x / x = 1.
Proof. exact Rinv_r. Qed.

Theorem square_root : forall x, 0 <= x -> 0 <= sqrt x /\ sqrt x * sqrt x = x.
Proof. split; [apply sqrt_pos | now apply sqrt_sqrt]. Qed.

Theorem exp_of_sum : forall x y, exp (x + y) = exp x * exp y.
Proof. exact exp_plus. Qed.

Theorem exp_tangent : forall x, 1 + x <= exp x.
Proof. exact exp_ineq1_le. Qed.

Theorem logarithm : forall x, 0 < x -> exp (ln x) = x.
Proof. exact exp_ln. Qed.

Theorem floor : forall x, floor x <= x /\ x < floor x + 1.
Proof. intro x. simpl. pose proof (base_Int_part x). lra. Qed.

Theorem lambert_w : forall x, − exp (-1) <= x -> -1 <= LambertW x /\ LambertW x * exp (LambertW x) = x.
Proof. intro x. exact (proj2_sig (LambertW_exists x)). Qed.

(** * Integers, sums and products *)

Lemma integer_from_Z (n : integer) : exists z, n = of_Z z.
Proof. destruct (is_whole n) as [z same]. exists z. now apply same_integer. Qed.

Lemma one_before z : (of_Z z + -1)%int = of_Z (z - 1).
Proof. apply same_integer. simpl. rewrite minus_IZR. ring. Qed.

Lemma Int_part_whole z : Int_part (IZR z) = z.
Proof. unfold Int_part. rewrite <- (up_tech (IZR z) z); [lia | lra | apply IZR_lt; lia]. Qed.

Theorem induction :
  forall Q : integer -> Prop, (forall n : integer, (1 <= n -> Q (n + -1)%int) -> Q n) -> forall n, Q n.
Proof.
  intros Q step n. destruct (integer_from_Z n) as [z ->].
  assert (below : forall count z, (z <= Z.of_nat count)%Z -> Q (of_Z z)).
  { induction count as [| count IH]; intros y small; apply step; intro positive; apply le_IZR in positive.
    - lia.
    - rewrite one_before. apply IH. lia. }
  apply (below (Z.to_nat z)). lia.
Qed.

Lemma fold_recursion operation empty (n : integer) f :
  let upto (n : integer) := fold operation empty f (Z.to_nat (Int_part n)) in
  upto n = If (1 <= n) (operation (upto (n + -1)%int) (f n)) empty.
Proof.
  destruct (integer_from_Z n) as [z ->]. rewrite one_before. unfold If. cbn [value of_Z]. rewrite !Int_part_whole.
  destruct excluded_middle_informative as [positive | none].
  - apply le_IZR in positive. replace (Z.to_nat z) with (S (Z.to_nat (z - 1))) by lia. cbn [fold]. do 3 f_equal. lia.
  - apply Rnot_le_lt, lt_IZR in none. now replace (Z.to_nat z) with O by lia.
Qed.

Theorem sum_recursion : forall (n : integer) f, Sum n f = If (1 <= n) (Sum (n + -1)%int f + f n) 0.
Proof. exact (fold_recursion Rplus 0). Qed.

Theorem product_recursion : forall (n : integer) f, Product n f = If (1 <= n) (Product (n + -1)%int f * f n) 1.
Proof. exact (fold_recursion Rmult 1). Qed.

(** * Expectation: the three fields of a Space *)

Definition expectation_constant := constant_law.
Definition expectation_linear := linear_law.
Definition expectation_dominated := dominated_law.

(** * Derivatives *)

Theorem derivative_of_constant : forall c x, HasDerivative (fun _ => c) x 0.
Proof. exact derivable_pt_lim_const. Qed.

Theorem derivative_of_identity : forall x, HasDerivative (fun t => t) x 1.
Proof. exact derivable_pt_lim_id. Qed.

Theorem sum_rule : forall x a b f g,
  HasDerivative f x a -> HasDerivative g x b -> HasDerivative (fun t => f t + g t) x (a + b).
Proof. intros x a b f g. exact (derivable_pt_lim_plus f g x a b). Qed.

Theorem product_rule : forall x a b f g,
  HasDerivative f x a -> HasDerivative g x b -> HasDerivative (fun t => f t * g t) x (a * g x + f x * b).
Proof. intros x a b f g. exact (derivable_pt_lim_mult f g x a b). Qed.

Theorem chain_rule : forall x a b f g,
  HasDerivative f x a -> HasDerivative g (f x) b -> HasDerivative (fun t => g (f t)) x (b * a).
Proof. intros x a b f g. exact (derivable_pt_lim_comp f g x a b). Qed.

Theorem derivative_of_exp : forall x, HasDerivative exp x (exp x).
Proof. exact derivable_pt_lim_exp. Qed.

Theorem derivative_of_inverse : forall x, ~ x = 0 -> HasDerivative Rinv x (− (/ x * / x)).
Proof.
  intros x nonzero.
  replace (− (/ x * / x)) with ((0 * x - 1 * 1) / x²) by (unfold Rsqr; now field).
  replace Rinv with (fun t => 1 / t) by (extensionality t; apply Rmult_1_l).
  exact (derivable_pt_lim_div _ _ x 0 1 (derivative_of_constant 1 x) (derivative_of_identity x) nonzero).
Qed.

Theorem derivative_of_log : forall x, 0 < x -> HasDerivative ln x (/ x).
Proof. exact derivable_pt_lim_ln. Qed.

Theorem derivative_of_sqrt : forall x, 0 < x -> HasDerivative sqrt x (/ (2 * sqrt x)).
Proof. exact derivable_pt_lim_sqrt. Qed.

Theorem mean_value : forall f g a b,
  a < b /\ (forall x, a <= x /\ x <= b -> HasDerivative f x (g x)) ->
  ~ forall x, a < x /\ x < b -> ~ f b − f a = g x * (b − a).
Proof.
  intros f g a b [ordered slopes] nowhere. destruct (MVT_cor2 f g a b ordered slopes) as [x [equal inside]].
  apply (nowhere x inside). lra.
Qed.

(** * The normal distribution and π *)

Theorem derivative_of_phi : forall x, HasDerivative Phi x (exp (-1 / 2 * (x * x)) / sqrt (2 * PI)).
Proof. exact Phi_derivative. Qed.

Theorem phi_symmetry : forall x, Phi x + Phi (− x) = 1.
Proof. intro x. replace (− x) with (- x) by ring. apply Phi_symmetric. Qed.

Theorem phi_supremum : forall c, (forall x, Phi x <= c) <-> 1 <= c.
Proof. exact Phi_least_upper_bound. Qed.

Theorem pi_digits :
  157079632679489661923 / 50000000000000000000 < PI /\ PI < 314159265358979323847 / 100000000000000000000.
Proof. pose proof pi_bounds. lra. Qed.
