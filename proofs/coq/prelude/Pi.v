(** The first twenty decimals of pi, from the series of pi / 4 = 2 atan (1 / 3) + atan (1 / 7). *)

From Coq Require Import QArith Qreals Reals Machin Lra.
Local Open Scope R_scope.

(** A power of a fraction. *)
Fixpoint fraction_power (q : Q) (n : nat) : Q := match n with O => 1 | S m => q * fraction_power q m end.

(** It agrees with the power of a real. *)
Lemma fraction_power_real q n : Q2R (fraction_power q n) = Q2R q ^ n.
Proof.
  induction n as [| n previous]; simpl; [lra | now rewrite Q2R_mult, previous].
Qed.

(** Term n of the series, as a fraction that Coq can compute. *)
Definition pi_term (n : nat) : Q :=
  let odd := S (2 * n) in
  fraction_power (-1) n * (2 * fraction_power (1 # 3) odd + fraction_power (1 # 7) odd) * (1 # Pos.of_succ_nat (2 * n)).

(** It agrees with the term of the standard library's series. *)
Lemma pi_term_real n : Q2R (pi_term n) = tg_alt PI_2_3_7_tg n.
Proof.
  unfold pi_term, tg_alt, PI_2_3_7_tg, Ratan_seq.
  rewrite !Q2R_mult, Q2R_plus, Q2R_mult, !fraction_power_real, Nat.add_1_r.
  replace (Q2R (-1)) with (-1) by lra. replace (Q2R (1 # 3)) with (/ 3) by lra. replace (Q2R (1 # 7)) with (/ 7) by lra.
  rewrite INR_IZR_INZ. unfold Q2R, Z.of_nat, Qnum, Qden. lra.
Qed.

(** The sum of terms 0 to n, in lowest terms. *)
Fixpoint pi_sum (n : nat) : Q := match n with O => pi_term 0 | S m => Qred (pi_sum m + pi_term n) end.

(** It agrees with the partial sum of the standard library's series. *)
Lemma pi_sum_real n : Q2R (pi_sum n) = sum_f_R0 (tg_alt PI_2_3_7_tg) n.
Proof.
  induction n as [| n previous]; cbn [pi_sum sum_f_R0]; [apply pi_term_real |].
  now rewrite (Qeq_eqR _ _ (Qred_correct _)), Q2R_plus, previous, pi_term_real.
Qed.

(** The series alternates, so two consecutive partial sums enclose pi / 4. *)
Theorem pi_bounds :
  314159265358979323846 / 100000000000000000000 < PI < 314159265358979323847 / 100000000000000000000.
Proof.
  pose proof (PI_2_3_7_ineq 10) as enclosed. rewrite <- !pi_sum_real in enclosed.
  set (lower := pi_sum (S (2 * 10))) in enclosed. set (upper := pi_sum (2 * 10)) in enclosed.
  assert (Q2R (314159265358979323846 # 400000000000000000000) < Q2R lower) by (apply Qlt_Rlt; vm_compute; reflexivity).
  assert (Q2R upper < Q2R (314159265358979323847 # 400000000000000000000)) by (apply Qlt_Rlt; vm_compute; reflexivity).
  clearbody lower upper. lra.
Qed.
